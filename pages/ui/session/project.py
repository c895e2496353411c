"""Keeping a tab's work and its saved project in step."""

import weakref
from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from metrics_core.decision.meeting.project import Terms
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport, evaluate
from metrics_core.formats import counted, listed
from metrics_core.ingest import read_column
from metrics_core.predictions import Predictions
from metrics_core.present.words.meeting import default_question
from metrics_core.scenario import Proposal, Scenario
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.store import Conflict, Meeting, Project, Store, StoreError
from metrics_core.store.additions import unsaved
from metrics_core.store.datasets import is_same_reading
from metrics_core.store.projects import LONGEST_QUESTION, lacking
from metrics_core.store.volumes import LOST_ON_RESTART, is_lost_on_restart
from pages.ui.kit import text, widgets
from pages.ui.server import gate
from pages.ui.session import background, later, needs, rereading, state

UNSAVED = "Your last change is not saved."


class _MovedOn(InputError):
    """The project is in another round than this tab had."""


def _is_same_round(one: Project, other: Project) -> bool:
    rounds = [(p.round.number, p.round.started_at, p.round.lineage) for p in (one, other)]
    return rounds[0] == rounds[1]


def open_saved(project_id: str) -> None:
    store = Store()
    project = store.project(project_id)
    predictions = store.predictions(project)
    state.start(predictions, project.working.scenario, options=predictions.options, project=project)


def _with_columns(rows: Predictions, source: Predictions, names: Sequence[str]) -> Predictions:
    return replace(
        rows, kept={**rows.kept, **{n: source.kept[n] for n in names if n in source.kept}}
    )


def _adopt(stored: Project) -> None:
    work: state.Work = st.session_state["work"]
    rows, scenario = work.predictions, stored.working.scenario
    if names := [n for n in scenario.columns if n in stored.dataset["kept"] and n not in rows.kept]:
        rows = _with_columns(rows, Store().predictions(stored), names)  # another tab picked them
    if (rows.earlier and rows.earlier.number) != stored.decision:
        rows = _with_baseline(rows, Store().predictions(stored))
    if rows is not work.predictions:
        report = evaluate(rows, work.scenario, ask=False)
        state.update(report=report, revision=work.revision + 1)
    state.set_scenario(stored.working.scenario)
    state.update(project=stored)


def _with_baseline(rows: Predictions, saved: Predictions) -> Predictions:
    """A decision has been recorded, or the file has been read again without it."""
    names = [saved.earlier.choices_column] if saved.earlier else []
    return replace(_with_columns(rows, saved, names), earlier=saved.earlier)


def on_screen() -> Terms:
    work = st.session_state["work"]
    return Terms(work.scenario, work.project.working.question)


def save_draft(terms: Terms, seen: Terms | None = None) -> None:
    """Save what this tab changed since it saw the project, and take what other tabs changed."""
    store, before = Store(), st.session_state["work"].project
    stored = store.project(before.id)
    if not _is_same_round(before, stored):
        open_saved(stored.id)
        raise _MovedOn(
            f"“{stored.name}” was moved to {stored.dataset['name']} in another tab, so this tab "
            "now shows that. Any change that you were making was not saved."
        )
    # A run can be cut short between saving and noting it, and is then not another tab.
    seen = seen or (stored if stored.working == st.session_state.get("saving") else before).working
    if names := lacking(stored, terms.scenario):  # a cost is of no use without its column
        rows = st.session_state["work"].predictions
        store.add_columns(stored.id, _with_columns(store.predictions(stored), rows, names))
    if terms != seen:
        st.session_state["saving"] = terms
        stored = store.save_draft(before.id, terms, seen)
    _adopt(stored)
    st.session_state.pop("saving", None)


def synchronise() -> str:
    """Save this tab's changes, or take another tab's. Returns the state in a few words."""
    work = state.current()
    if work and (left := _left(work)) and is_same_reading(left.dataset, work.predictions):
        del st.session_state["left-project"]  # the file is read as it was saved again
        state.update(project=work.project or left)
        # What was dropped because it did not fit the other reading fits again.
        dropped = [
            key for key in ("threshold", "prevalence") if getattr(work.scenario, key) is None
        ]
        state.change_scenario(**{key: getattr(left.working.scenario, key) for key in dropped})
        work = state.current()
    if work is None or work.project is None:
        return "Not saved as a project."
    if not is_same_reading(work.project.dataset, work.predictions):
        state.update(project=None)
        follow_on(work.project)
        text.notice("The rows are now read differently, so the saved project stays as it was.")
        return "Not saved as a project."
    st.session_state.pop("save-once", None)
    try:
        save_draft(on_screen())
    except _MovedOn as moved:
        text.notice(moved.note, "warning")
        return UNSAVED
    except Conflict:
        _ask_whose(Store().project(work.project.id))
        return UNSAVED
    except StoreError as error:
        text.notice(error.note, "error", "Your changes are not being saved")
        background.retry_after(error)
        return UNSAVED
    except InputError as error:
        state.update(project=None)
        text.notice(f"{error} Your work is still here, but is no longer saved.", "warning")
        return "Not saved as a project."
    stored = st.session_state["work"].project
    if missing := len(unsaved(stored.dataset, work.predictions)):
        return f"Saved as “{stored.name}”, except for {counted(missing, 'column', 'columns')}."
    if is_lost_on_restart(Store().database):
        return f"Saved as “{stored.name}”, until this container restarts."
    return f"Saved as “{stored.name}”."


def _add_columns() -> None:
    work = st.session_state["work"]
    with st.spinner(f"Saving {work.predictions.rows:,} rows…"):
        added = Store().add_columns(work.project.id, work.predictions)
    # The scenario stays as this tab last saw it, so that another tab's change is still noticed.
    state.update(project=replace(work.project, round=added.round))
    st.session_state.pop("tried-segment", None)


def offer_columns() -> None:
    """Nothing more from the file is stored unless the analyst asks."""
    work = state.current()
    names = unsaved(work.project.dataset, work.predictions) if work and work.project else []
    with st.container():
        if not names:
            return
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            chosen = listed([f"“{name}”" for name in names])
            text.say(f"Your choice of {chosen} is not in the saved project yet.")
            st.button("Add to the project", on_click=widgets.attempt, args=(_add_columns,))


def follow_on(before: Project) -> None:
    """Note that the loaded file came after this project's, so that it can be offered to it."""
    st.session_state["left-project"] = _source(st.session_state["work"]), before


def _source(work: state.Work) -> object:
    """Stands for the loaded file or, in a reopened project, for its saved rows."""
    return weakref.ref(work.table) if work.table else work.predictions.sha256


def _left(work: state.Work) -> Project | None:
    """The project that these rows were in, or came after."""
    source, project = st.session_state.get("left-project", (None, None))
    return project if source == _source(work) else None


def offer_new_round(*, only_if_decided: bool = False) -> None:
    """For a later file, or another reading of this one, which would otherwise be a new project."""
    work = state.current()
    with st.container():
        if not (work and work.project is None and (left := _left(work))):
            return
        if left.decision and work.table is None:  # deciding again reads the file itself
            return
        said = f"This is not part of “{left.name}”, which stays as it was."
        if left.decision:
            said += f" No saving here is against decision {left.decision}, which is in force there."
        elif only_if_decided:
            return
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            text.say(said)
            if st.button("Decide again on it" if left.decision else "Use it in that project"):
                _move_on(work, Store().project(left.id))


def _move_on(work: state.Work, saved: Project) -> None:
    if saved.decision is None:
        started = Store().start_round(saved, work.predictions, work.scenario)
        state.update(project=started)
        st.rerun()
    read = {n: v for n, v in work.predictions.options.items() if not n.startswith("today_")}
    record = Store().decisions(saved.id)[-1]
    later.put(later.LaterFile(work.table, work.predictions.name, record, read, True))
    st.switch_page("pages/project.py")


def _ask_whose(stored: Project) -> None:
    text.notice(
        "Its costs or limits were changed in another tab, so your change has not been saved.",
        "warning",
        "This project is open twice",
    )
    with st.container(horizontal=True):
        st.button("Use the other tab's", on_click=widgets.attempt, args=(_adopt, stored))
        st.button(
            "Overwrite with mine",
            on_click=widgets.attempt,
            args=(lambda: save_draft(on_screen(), stored.working),),
        )


def _create(key: str, once: str) -> None:
    work, typed = st.session_state["work"], st.session_state
    if work.project:  # the second of two clicks
        return
    if is_lost_on_restart(Store().database) and not typed.get(f"anyway-{key}"):
        raise InputError(f"Nothing was saved. {LOST_ON_RESTART} To save it even so, tick the box.")
    gate.claim()
    predictions, names = work.predictions, typed.get(f"keep-{key}", [])
    if names:
        kept = {
            name: predictions.kept[name]
            if name in predictions.kept
            else read_column(work.table, predictions, name)
            for name in dict.fromkeys([*predictions.kept, *names])
        }
        predictions = replace(predictions, kept=kept)
    name, question = typed[f"name-{key}"], typed.get(f"question-{key}", "")
    with st.spinner(f"Saving {predictions.rows:,} rows…"):
        project = Store().create(name, predictions, work.scenario, question, once=once)
    for number, given in enumerate(work.proposals, 1):
        named = replace(given, name=given.name or f"Proposal {number}")
        widgets.attempt(_join, project, named)
    state.update(
        project=project, report=evaluate(predictions, work.scenario, ask=False), proposals=()
    )


def _join(project: Project, given: Scenario) -> None:
    Store().enter_proposal(project.id, Proposal.of(given, project.scenario))


def save_form(work: state.Work) -> None:
    predictions, key = work.predictions, work.key
    once = st.session_state.setdefault("save-once", state.fresh_id())
    with st.form(f"save-{key}", enter_to_submit=False):
        name = predictions.name.rsplit(".", 1)[0][:LONGEST_NAME]
        st.text_input("Project name", name, max_chars=LONGEST_NAME, key=f"name-{key}")
        if isinstance(work.report, BinaryReport):
            st.text_input(
                "The question for stakeholders",
                default_question(work.report.words),
                max_chars=LONGEST_QUESTION,
                key=f"question-{key}",
            )
        used = [
            n
            for names in predictions.columns.values()
            for n in (names if isinstance(names, list | tuple) else [names])
        ]
        columns = work.table.columns if work.table and not predictions.is_reduced else ()
        if spare := [name for name in columns if name not in used]:
            st.multiselect(
                "Other columns to keep, for Segments, Compare and the exports",
                spare,
                [name for name in rereading.worth_keeping(work) if name in spare],
                key=f"keep-{key}",
                placeholder="None",
            )
        text.say(
            "Only these and the columns in use are saved. Others can be added while the file is "
            "loaded.",
            quiet=True,
        )
        if is_lost_on_restart(Store().database):
            text.notice(LOST_ON_RESTART, "warning")
            st.checkbox("Save it until the next restart", key=f"anyway-{key}")
        st.form_submit_button(
            "Save the project", type="primary", on_click=widgets.attempt, args=(_create, key, once)
        )


def meeting_for(question: str) -> tuple[BinaryReport, Meeting]:
    """A saved project's report on its published terms. Otherwise the page ends, saying why."""
    report = needs.binary(question)
    work = st.session_state["work"]
    meeting = work.project and Store().meeting_of(work.project.id)
    if meeting:  # the saved rows have every column that a cost in the meeting can use
        report = BinaryReport(Store().predictions(meeting.project), meeting.project.scenario)
    if not (report.scenario.costs or report.scenario.has_limits):
        step = "Publish your costs" if meeting and meeting.project.draft else "Give the costs"
        widgets.empty(
            question, f"{step} first, as a starting point.", "pages/costs.py", "Go to Costs"
        )
    if meeting is None:
        text.answer(question, "Save this as a project first.", "What people say is kept with it.")
        save_form(work)
        st.stop()
    return report, meeting

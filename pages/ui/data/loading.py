"""A load in progress. The work is replaced only once a reading succeeds."""

import gc
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from metrics_core.decision import carrying
from metrics_core.errors import InputError, Question
from metrics_core.ingest import Pooled, Table, load, open_table
from metrics_core.ingest.files.reader import Progress
from metrics_core.ingest.table import has_column
from metrics_core.options import OPTIONS
from metrics_core.predictions import Predictions
from metrics_core.samples import SAMPLES
from metrics_core.scenario import Scenario
from metrics_core.store import Store
from pages.ui.data import querying
from pages.ui.session import later, project, state

_SCROLL_UP = "<script>document.querySelector('[data-testid=stMain]')?.scrollTo(0, 0) // {}</script>"


@dataclass(frozen=True)
class Upload:
    """Always bytes, so that nothing from the browser is ever taken for a path."""

    content: bytes
    name: str


@dataclass(frozen=True)
class Attempt:
    source: Upload | querying.Query | Table
    options: Mapping[str, Any] = field(default_factory=dict)
    scenario: Scenario | None = None  # a sample brings its own
    again: bool = False  # another reading of the file that is loaded
    sample: str = ""
    problem: InputError | None = None  # None until it has been tried
    dropped: tuple[str, ...] | None = None  # of the last file's reading, if this file follows it
    to_compare: bool = False  # stacked models, which the user wants to see on the Compare page

    @property
    def table(self) -> Table | None:
        return self.source if isinstance(self.source, Table) else None


def pending() -> Attempt | None:
    """It lapses if another page replaces the work, as opening a saved project does."""
    attempt, over = st.session_state.get("data-attempt", (None, None))
    return attempt if over == _work_key() else None


def begin(attempt: Attempt | None) -> None:
    st.session_state["data-attempt"] = attempt, _work_key()


def _work_key() -> str | None:
    work = state.current()
    return work.key if work else None


def change(option: str, value: Any, *, answering: bool = False) -> None:
    """Read the file again with one choice changed; None leaves that choice to detection."""
    work, attempt = state.current(), pending()
    if attempt is None or (attempt.table is None and not answering):
        if work is None:
            return
        attempt = Attempt(work.table, work.options, sample=work.sample, again=True)
    options = {**attempt.options, option: value}
    if not answering:
        options = carrying.with_choice(attempt.options, option, value)
    begin(replace(attempt, options=options, problem=None))


def answer(question: Question, choice: str) -> None:
    if not (attempt := pending()):  # a second click on an answer that was already taken
        return
    option, value = question.option, [choice]
    if option == "leave_out":
        value = [*attempt.options.get(option, ()), choice]
    elif option == "where":
        column = choice.partition("=")[0] + "="
        value += [one for one in attempt.options.get(option, ()) if not one.startswith(column)]
    change(option, value if OPTIONS[option].several else choice, answering=True)


def use_all_rows() -> None:
    if attempt := pending():
        change("where", [*attempt.options.get("where", ()), ""], answering=True)


def compare(question: Pooled) -> None:
    if attempt := pending():
        begin(replace(attempt, to_compare=True))
        change("models_in", question.column)


def run() -> None:
    """Make the attempt, if there is a new one, and show the page again if it became the work."""
    attempt, top = pending(), st.container(key="data-progress")
    if attempt is None or attempt.problem:
        return
    slot = top.empty()
    if not attempt.again:  # the ways in are at the foot of the page, and what follows is at its top
        top.html(_SCROLL_UP.format(state.fresh_id()), unsafe_allow_javascript=True)
    last: list[object] = []

    def progress(share: float, doing: str) -> None:
        if last != [step := int(share * 50), doing]:
            last[:] = [step, doing]
            slot.progress(share, f"{doing}…")

    progress(0, "Connecting" if isinstance(attempt.source, querying.Query) else "Opening the file")
    try:
        if not isinstance(attempt.source, Table):
            attempt = _following(
                replace(attempt, source=_opened(attempt.source, attempt.options, progress))
            )
            if _is_for_the_decision(attempt):
                _hand_over(attempt)
        uploads = {n: given for n, given in attempt.options.items() if isinstance(given, Upload)}
        seconds = {name: _second(upload, progress) for name, upload in uploads.items()}
        table = _opened(attempt.source, attempt.options, progress)
        attempt = replace(attempt, source=table, options={**attempt.options, **seconds})
        predictions = load(table, progress=progress, **_with_cost_columns(attempt, table))
        progress(1, "Ranking the cases")
        _start(attempt, predictions)
    except InputError as error:
        options = {n: one for n, one in attempt.options.items() if not isinstance(one, Upload)}
        begin(replace(attempt, options=options, problem=error.with_traceback(None)))
        slot.empty()
        return
    begin(None)
    gc.collect()  # the app turns off Streamlit's own collection, and the last file may be large
    st.rerun()


def _is_for_the_decision(attempt: Attempt) -> bool:
    """Whether this is a later file with the outcomes or scores of a project that has a decision."""
    work, table = state.current(), attempt.table
    if not (work and work.project and work.project.decision and table) or attempt.scenario:
        return False
    own = [work.predictions.columns.get("actual", ""), work.predictions.model.name]
    is_later = table.sha256 != work.predictions.sha256
    return is_later and any(has_column(name, table) for name in own)


def _hand_over(attempt: Attempt) -> None:
    record = Store().decisions(st.session_state["work"].project.id)[-1]
    opening = {n: attempt.options[n] for n in ("sheet", "encoding") if n in attempt.options}
    assert attempt.table
    later.put(later.LaterFile(attempt.table, attempt.table.name, record, opening))
    begin(None)
    st.switch_page("pages/project.py")


def _opened(
    source: Upload | querying.Query | Table, options: Mapping[str, Any], progress: Progress
) -> Table:
    if isinstance(source, querying.Query):
        return source.opened(progress)
    content = source if isinstance(source, Table) else source.content
    sheet, encoding = options.get("sheet"), options.get("encoding")
    return open_table(content, name=source.name, sheet=sheet, encoding=encoding, progress=progress)


def _second(upload: Upload, progress: Progress) -> Table:
    try:
        return _opened(upload, {}, progress)
    except Question as question:  # the sheet option belongs to the first file
        raise InputError(
            f"'{upload.name}' holds several tables. Save the one to match as a file of its own."
        ) from question


def _following(attempt: Attempt) -> Attempt:
    """A sample's costs are not carried to a real file, unless the analyst has made them theirs."""
    work = state.current()
    if not (work and attempt.table) or attempt.scenario:
        return attempt
    if work.sample and work.scenario == SAMPLES[work.sample].scenario:
        return attempt
    found = carrying.next_reading(work.predictions, attempt.table, work.options)
    if found is None:
        return attempt
    return replace(attempt, options={**found[0], **attempt.options}, dropped=tuple(found[1]))


def _with_cost_columns(attempt: Attempt, table: Table) -> dict[str, Any]:
    work = state.current()
    carried = work.scenario if work and (attempt.again or attempt.dropped is not None) else None
    scenario = attempt.scenario or carried or Scenario()
    needed = [name for name in scenario.columns if name in table.columns]
    return {**attempt.options, "keep": [*attempt.options.get("keep", ()), *needed] or None}


def _start(attempt: Attempt, predictions: Predictions) -> None:
    source = {"table": attempt.table, "options": attempt.options, "sample": attempt.sample}
    scenario, work, kept, dropped = (
        attempt.scenario or Scenario(),
        state.current(),
        False,
        list[str](),
    )
    if work and (attempt.again or attempt.dropped is not None):
        scenario, dropped = carrying.carried_scenario(work.scenario, work.predictions, predictions)
        if attempt.again:
            source["project"] = work.project
        else:
            scenario, unpriced = carrying.priced_for(scenario, predictions)
            kept, dropped = True, [*(attempt.dropped or ()), *dropped, *unpriced]
    elif work and work.scenario.costs and not (work.sample or attempt.scenario):
        dropped = ["The last file's costs and reading, since this one has other columns."]
    state.start(predictions, scenario, **source)
    querying.forget_typed()
    if kept and work and work.project:
        project.follow_on(work.project)
    st.session_state["data-carried"] = _work_key(), kept, dropped
    st.session_state["data-compare"] = attempt.to_compare

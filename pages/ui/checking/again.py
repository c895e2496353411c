"""Deciding again: from a later file to the project's next round."""

from typing import Any

import streamlit as st

from metrics_core.decision.again import have_moved, model_column, read_after
from metrics_core.decision.check import Check
from metrics_core.decision.record import Record
from metrics_core.errors import InputError
from metrics_core.evaluation import evaluate
from metrics_core.ingest import Table
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.table import has_column
from metrics_core.predictions import Predictions
from metrics_core.present.words.rounds import why_again
from metrics_core.store import Project, Store
from metrics_core.store.volumes import LOST_ON_RESTART, is_lost_on_restart
from pages.ui.checking import reading
from pages.ui.server import gate
from pages.ui.session import later, project, rereading, state

PAGE = "pages/project.py"
_MOST_COLUMNS = 300
_ANYWAY = "adopt-anyway"


def _is_in_force(record: Record) -> bool:
    """A record from elsewhere is taken to be."""
    store = Store()
    holder = store.holder_of(record)
    return holder is None or store.project(holder).decision == record.number


def button(result: Check, options: reading.Options) -> None:
    """On the file that has just been checked, read as it was for the check."""
    if _is_in_force(result.record) and st.button(
        "Decide again", type="primary" if result.verdict == "fails" else "secondary"
    ):
        file = later.current()
        options = {**(file.options if file else {}), **options}
        later.update(options=options, is_for_new_round=True, fits_model=not have_moved(result))
        st.switch_page(PAGE)


def link(record: Record) -> None:
    """For a failure that is remembered without its rows."""
    holder = Store().holder_of(record)
    if holder and _is_in_force(record) and st.button("Add a file to decide again", type="primary"):
        if not ((work := state.current()) and work.project and work.project.id == holder):
            project.open_saved(holder)
        st.switch_page(PAGE)


def model_choices(record: Record, table: Table, key: str) -> reading.Options:
    """Which column to decide on, and whether the rule's own column is now another model's."""
    role, recorded = model_column(record)
    taken = {name for name in record.file.columns.values() if isinstance(name, str)}
    others = [
        name
        for name in table.columns[:_MOST_COLUMNS]
        if name not in (*taken, recorded, *record.agreed.columns)
        and table.profile(name).kind == "number"
        and not table.profile(name).is_two_way
    ]
    has_own = recorded in table.columns
    names = [recorded, *others] if has_own else others
    options: reading.Options = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        main = st.selectbox(
            "Scores to decide on", names, 0 if has_own else None, key=f"{key}-main", width=260
        )
        if main and main != recorded:
            options["score"] = [main]
        answers = {
            "": "Ask me if they have moved" if has_own else "A new model",
            "same_model": f"Decision {record.number}'s model",
            "new_model": "A new model",
        }
        if not has_own:
            del answers["new_model"]
        answer = st.selectbox(
            f"Those in “{recorded}” are from" if has_own else "They are from",
            list(answers),
            format_func=answers.__getitem__,
            key=f"{key}-model",
            width=260,
        )
        if answer:
            options[answer] = True
        is_new = answer == "new_model" or not (has_own or answer)
        if is_new and role == "score" and (spare := [name for name in others if name != main]):
            label = f"Decision {record.number}'s scores, if it has them"
            if old := st.selectbox(label, spare, None, key=f"{key}-old", width=260):
                options["old_score"] = old
    return options


def carry_out(file: later.LaterFile, record: Record, asking: Any) -> None:
    """Start the round and open it. Raises a `Question` until all of them have been answered."""
    store, table = Store(), reading.opened(file, record, asking)
    holder = store.holder_of(record)
    before = store.project(holder) if holder else None
    given = {name: value for name, value in file.options.items() if name not in reading.OPENING}
    if file.fits_model and not has_column(model_column(record)[1], table):
        given["same_model"] = True  # under the name that the check was given
    if before:  # what Segments and Compare could use last time
        kept = [name for name in before.dataset["kept"] if name in table.columns]
        given["keep"] = [*given.get("keep", ()), *kept]

    def read(options: reading.Options) -> Predictions:
        with st.spinner(f"Reading it as decision {record.number}'s file was read…"):
            return read_after(record, table, **options)

    rows, options = reading.with_answers(read, given, f"again-{file.key}", asking)
    with st.spinner(f"Saving {rows.rows:,} rows…"):
        started = _started(before, record, rows, is_retrained=bool(options.get("new_model")))
        rows = store.predictions(started)
        state.start(rows, started.scenario, table=table, options=rows.options, project=started)
        later.put(None)
    if not options.keys() & {"score", "predicted"}:
        _point_out_rivals(st.session_state["work"])


def _point_out_rivals(work: state.Work) -> None:
    if rivals := rereading.possible_rivals(work):
        model = quoted(work.predictions.model.name)
        st.session_state["done"] = (
            f"Deciding again on {model}. The file also has {some(rivals, 3)}: "
            "to decide on another model, choose it on the Data page."
        )


def _started(
    before: Project | None, record: Record, rows: Predictions, *, is_retrained: bool
) -> Project:
    assert rows.earlier
    store, scenario = Store(), rows.earlier.starting_scenario(rows)
    evaluate(rows, scenario, ask=False)  # costs that do not fit the file are refused here
    gate.claim()
    if is_retrained:  # a check of this file judged another model's scores
        store.set_check_removed(record, rows.sha256, True)
    reason = why_again(record, store.check_history(record), rows.earlier.lineage)
    if before is None and is_lost_on_restart(store.database) and not st.session_state.get(_ANYWAY):
        st.checkbox("Save it until the next restart", key=_ANYWAY)
        raise InputError(f"Nothing was saved. {LOST_ON_RESTART}")
    if before is None:
        return store.adopt(record, rows, scenario, reason)
    return store.start_round(before, rows, scenario, reason)

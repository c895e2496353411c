"""Reading the loaded file again with other columns, from the page that needs them."""

from typing import Any

import streamlit as st

from metrics_core.errors import Question
from metrics_core.evaluation import evaluate
from metrics_core.evaluation.kept_columns import kind_of
from metrics_core.formats import capital
from metrics_core.ingest import could_be_rival, likely_id, load, with_roles
from metrics_core.predictions import HIGHEST
from metrics_core.scenario import Scenario
from pages.ui.kit import text, widgets
from pages.ui.session import state

_MOST_COLUMNS = 300
_MOST_KEPT = 12
_MOST_GROUPS = 50


def reread(scenario: Scenario | None = None, **changes: Any) -> None:
    """A refusal leaves the work as it was. A question waits for `ask`."""
    work: state.Work = st.session_state["work"]
    st.session_state.pop("reread-question", None)
    options = {**work.options, **changes}
    try:
        if work.table is None:  # a saved project has only the columns that were kept with it
            predictions = with_roles(work.predictions, **changes)
        else:
            predictions = load(
                work.table, **{**work.options, **work.predictions.options, **changes}
            )
    except Question as question:
        st.session_state["reread-question"] = (work.key, question, scenario, changes)
        return
    same_task = predictions.options.get("task") == work.predictions.options.get("task")
    state.update(
        report=evaluate(predictions, scenario or work.scenario, ask=False),
        options={name: value for name, value in options.items() if value is not None},
        view=work.view if same_task else None,
        key=state.fresh_id(),
    )


def ask(work: state.Work) -> None:
    """The question that the last reading raised, with a button for each answer."""
    key, question, scenario, changes = st.session_state.get("reread-question", [None] * 4)
    with st.container():
        if key != work.key:
            return
        text.notice(question.note, "warning")
        with st.container(horizontal=True):
            for choice in question.choices[:12]:
                label = choice.replace("-", " ") if question.option == "date_order" else choice
                st.button(
                    text.literal(capital(label) if label != choice else label),
                    on_click=widgets.attempt,
                    args=(reread, scenario),
                    kwargs={**changes, question.option: choice},
                )


def ask_about_today(work: state.Work) -> None:
    """A label of today's decisions that matches no action. There is no saving until it does."""
    if (question := work.report.question) is None:
        return
    with st.container():
        text.notice(question.note, "warning", "No saving can be shown yet")
        earlier = work.predictions.options.get(question.option, ())
        with st.container(horizontal=True):
            for choice in question.choices:
                action = choice.rpartition("=")[2]
                st.button(
                    "Nothing was done" if action == "none" else text.literal(capital(action)),
                    key=f"today-means-{choice}",
                    on_click=widgets.attempt,
                    args=(reread, None),
                    kwargs={question.option: [*earlier, choice]},
                )


def offer_id(work: state.Work) -> None:
    """For an export of cases, which without an id has only row numbers."""
    if work.table and "id" not in work.predictions.columns and (name := likely_id(work.table)):
        st.button(
            text.literal(f"Add “{name}” to these lists"),
            on_click=widgets.attempt,
            args=(reread, None),
            kwargs={"id": name},
        )


def why_absent(work: state.Work) -> str:
    reopened = work.table is None and work.predictions.options
    return " A saved project has only the columns that were kept with it." if reopened else ""


def possible_rivals(work: state.Work) -> list[str]:
    """The loaded file's spare columns that look like another model's predictions."""
    spare = spare_columns(work, "id", "amount")
    return [name for name in spare if could_be_rival(work.table, work.predictions, name)]


def worth_keeping(work: state.Work) -> list[str]:
    """What Compare and Segments would offer first: rival models, dates and groups, but no ids."""
    table, rows = work.table, work.predictions
    if table is None:
        return []
    spare = spare_columns(work, "id", "amount")
    can_compare = rows.model.kind != "probabilities" and rows.model.name != HIGHEST
    rivals = possible_rivals(work) if can_compare else []
    groups = [
        name
        for name, kind in spare.items()
        if kind == "date" or 1 < table.profile(name).distinct <= min(_MOST_GROUPS, rows.rows / 2)
    ]
    return list(dict.fromkeys([*rivals[: _MOST_KEPT // 2], *groups]))[:_MOST_KEPT]


def spare_columns(work: state.Work, *also_taken: str) -> dict[str, str]:
    """Whether each column holds a date, number or text. Without the file, the kept ones."""
    predictions, table = work.predictions, work.table
    taken: list[str] = []
    for role in ("actual", "score", "predicted", "count", "weight", *also_taken):
        names = predictions.columns.get(role, ())
        taken += [names] if isinstance(names, str) else names
    if table is None:
        return {name: kind_of(predictions, name) for name in predictions.kept if name not in taken}
    names = table.columns[:_MOST_COLUMNS]
    return {name: table.profile(name).kind for name in names if name not in taken}

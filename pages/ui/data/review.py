"""What the Data page shows of a file: a question about it, or how it was read."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from metrics_core.errors import Question
from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.binary.today import decisions_column
from metrics_core.evaluation.kept_columns import kind_of
from metrics_core.formats import capital, counted, ratio
from metrics_core.grid import Grid
from metrics_core.ingest import Pooled, Table, left_out_rows
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.predictions import Predictions
from metrics_core.present.words import in_view
from metrics_core.present.words.summary import data_line
from metrics_core.samples import SAMPLES
from metrics_core.scenario import Words
from pages.ui.binary import basis
from pages.ui.data import loading, querying
from pages.ui.data.controls import Controls
from pages.ui.kit import text, widgets
from pages.ui.kit.options import CHOICES, LABELS, on_page
from pages.ui.other_tasks import automating
from pages.ui.session import project, rereading, state

TITLE = "What did I load, and was it read correctly?"
_BUTTONS = 8  # more choices than this go in a list
_NOUNS = {
    "case": ("One row is a", "payment"),
    "positive": ("What you look for", "fraud"),
    "negative": ("Any other is a", "good customer"),
    "action": ("A flagged one gets a", "review"),
}


def unread(attempt: loading.Attempt, table: Table | None) -> None:
    """One question, or what stops the file from being read, with the means to settle it."""
    problem, work = attempt.problem, state.current()
    if isinstance(problem, Question):
        text.answer(TITLE, f"One question about {quoted(attempt.source.name)}")
        with st.container(border=True, key="data-question"):
            text.say(problem.note.text if isinstance(problem, Pooled) else on_page(problem.note))
            _choices(problem)
    else:
        text.answer(TITLE, f"{quoted(attempt.source.name)} cannot be read this way yet.")
        text.notice(on_page(problem.note if problem else ""), "error")
    back = "Undo this change" if attempt.again else "Cancel"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(back, on_click=loading.begin, args=(None,))
        if work:
            text.say(f"{quoted(work.predictions.name)} stays loaded as it was.", quiet=True)
    if table:
        controls = Controls(table, attempt.options)
        left, right = st.columns([2, 3], gap="medium")
        with left:
            controls.main()
        with right:
            _preview(table, controls.shown)
        remedies = problem.note.remedies if problem else ()
        controls.second_files(needed=any(remedy.option == "labels" for remedy in remedies))
        controls.more()


def _choices(question: Question) -> None:
    names = dict(CHOICES.get(question.option, {}))
    if question.option == "leave_out":
        names = {choice: f"Leave out {quoted(choice)}" for choice in question.choices}
    if question.option == "no_score":
        names = {choice: f"Leave out the rows with {choice}" for choice in question.choices}
    if question.option in ("count", "weight"):
        names = {choice: f"Yes, use {quoted(choice)}" for choice in question.choices}
    names[""] = "No"
    if isinstance(question, Pooled):
        names = {
            c: f"Only “{v[:60]}”" for c, v in zip(question.choices, question.values, strict=True)
        }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if isinstance(question, Pooled) and question.of_models:
            st.button("Compare them", type="primary", on_click=loading.compare, args=(question,))
        if len(question.choices) > _BUTTONS:
            bound = widgets.bound("data-answer", None, partial(loading.answer, question))
            st.selectbox("Your answer", question.choices, index=None, **bound)
        else:
            for index, choice in enumerate(question.choices):
                st.button(
                    text.literal(names.get(choice, choice)[:200]),
                    key=f"data-answer-{index}",
                    on_click=loading.answer,
                    args=(question, choice),
                )
        if isinstance(question, Pooled):
            st.button("Use all the rows", on_click=loading.use_all_rows)


def _carried(work: state.Work) -> None:
    key, kept, dropped = st.session_state.get("data-carried", (None, False, ()))
    if key == work.key and kept:
        low = " Low scores are flagged." if work.predictions.lower_is_positive else ""
        rest = (
            "the rest of its reading and costs" if dropped else "its reading, costs and threshold"
        )
        text.notice(f"The columns match the last file's, so {rest} were kept.{low}")
    if key == work.key and dropped:
        text.notice(" ".join(dropped), "warning", "Not kept")


def loaded(work: state.Work) -> None:
    predictions = work.predictions
    story = f"A synthetic sample. {SAMPLES[work.sample].story}" if work.sample in SAMPLES else ""
    text.answer(TITLE, data_line(predictions), story)
    _carried(work)
    for warning in predictions.warnings:
        text.notice(on_page(warning), "warning")
    rereading.ask_about_today(work)
    with st.container():
        _offer_reversal(work)
    _next_step(work)
    project.offer_columns()
    project.offer_new_round()
    querying.show_remembered(predictions)
    if work.table is None:
        if work.project:
            labels = LABELS | {"today": LABELS["today_column"]}
            roles = (
                f"{labels[role]}: {some([names] if isinstance(names, str) else names)}"
                for role, names in predictions.columns.items()
                if role not in ("date", "group")
                and not (role == "count" and predictions.is_reduced)
            )
            text.say(*roles, "To read it another way, load the file again.", quiet=True)
            _date_and_group(work)
        _notes(predictions, None)
        _words(work)
        return
    controls = Controls(work.table, work.options, predictions)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        controls.main()
    with right:
        _preview(work.table, controls.shown)
        _notes(predictions, work.table)
    _words(work)
    controls.second_files()
    controls.more()


def _date_and_group(work: state.Work) -> None:
    """Without the file, they can be changed among the columns that were kept."""

    def choose(role: str, name: str | None) -> None:
        rereading.reread(None, **{role: name or ""})

    rows = work.predictions
    dates = [name for name in rows.kept if kind_of(rows, name) == "date"]
    choices = {"date": dates, "group": [name for name in rows.kept if name not in dates]}
    for place, role in zip(st.columns(3), choices, strict=False):
        if now := rows.columns.get(role):
            choices[role] = list(dict.fromkeys([now, *choices[role]]))
        if choices[role]:
            bound = widgets.bound(f"data-saved-{role}", now, partial(choose, role))
            place.selectbox(LABELS[role], choices[role], index=None, placeholder="None", **bound)
    rereading.ask(work)


def _offer_reversal(work: state.Work) -> None:
    """A scorecard gives its bad cases the low scores."""
    report, rows = work.report, work.predictions
    if not (isinstance(report, BinaryReport) and report.model.is_reversed) or rows.automates:
        return
    flip = partial(loading.change, "lower_is_positive", not rows.lower_is_positive)
    if work.table is None:
        flip = partial(
            widgets.attempt, rereading.reread, lower_is_positive=not rows.lower_is_positive
        )
    side = "high" if rows.lower_is_positive else "low"
    with st.container(horizontal=True, vertical_alignment="center"):
        text.notice(
            f"{capital(report.words.many('positive'))} have the {side} scores (ROC AUC "
            f"{ratio(report.model.roc_auc)} as read).",
            "warning",
            "The score seems to point the wrong way",
        )
        st.button(
            f"Flag {side} scores instead",
            type="primary",
            icon=":material/swap_vert:",
            on_click=flip,
        )


def _next_step(work: state.Work) -> None:
    report = work.report
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        if not isinstance(report, BinaryReport):
            hint = "Check the reading below, then go on."
        elif report.current:
            hint = f"Savings are measured against {in_view.baseline(report)}."
            if decided := decisions_column(work.predictions, work.scenario):
                hint = f"Savings are measured against the decisions in {quoted(decided)}."
        elif report.baseline.source == "decision":
            hint = f"There is no saving to give without the scores of {report.baseline.name}."
        else:
            hint = "Give the threshold in use to see a saving."
        text.say(report.say(hint), quiet=True)
        if isinstance(report, BinaryReport) and report.baseline.source != "decision":
            basis.link("Set the baseline")
        if work.predictions.task == "multiclass":
            automating.offer(work)
        if st.button("Go to the Overview", type="primary", icon=":material/arrow_forward:"):
            st.switch_page("pages/overview.py")


def _preview(table: Table, chosen: dict[str, Any]) -> None:
    """The first rows, with the columns in use first."""
    shown = ("actual", "score", "predicted", "amount", "count", "date", "group")
    roles = [chosen.get(role) for role in shown]
    used = [name for role in roles for name in (role if isinstance(role, list) else [role])]
    names = dict.fromkeys(
        name for name in [*used[:20], *table.columns[:20]] if name in table.columns
    )
    frame = table.preview(6, tuple(names))
    rows = [
        [cell if len(cell) <= 40 else cell[:39] + "…" for cell in row] for row in frame.to_numpy()
    ]
    more = ""
    if len(names) < len(table.columns):
        more = f", in {len(names)} of its {len(table.columns):,} columns"
    text.say(f"The first rows of {quoted(table.name)}{more}", quiet=True)
    with st.container(key="data-preview"):
        text.table(Grid(list(names), rows, text_columns=0))


def _notes(predictions: Predictions, table: Table | None) -> None:
    notes = [on_page(note) for note in predictions.notes if note not in predictions.warnings]
    if notes:
        text.heading("How it was read")
        text.say(*notes, quiet=True)
    if predictions.skipped and table and not predictions.is_reduced:
        st.download_button(
            f"Download the {counted(predictions.skipped, 'row', 'rows')} left out",
            partial(left_out_csv, table, predictions),
            "rows left out.csv",
            "text/csv",
            on_click="ignore",
            icon=":material/download:",
        )


def left_out_csv(table: Table, predictions: Predictions) -> bytes:
    """An apostrophe stops a spreadsheet from running a cell that starts like a formula."""

    def inert(cell: object) -> str:
        return f"'{cell}" if str(cell).startswith(("=", "+", "-", "@")) else str(cell)

    frame = left_out_rows(table, predictions).map(inert).rename(columns=inert)
    return frame.to_csv(index=False).encode("utf-8-sig")


def _words(work: state.Work) -> None:
    words, usual = work.scenario.words, Words()
    binary = work.predictions.task == "binary" and not work.predictions.automates
    nouns = [noun for noun in _NOUNS if binary or noun == "case"]

    def rename(noun: str, word: str) -> None:
        now = st.session_state["work"].scenario.words
        state.change_scenario(words=replace(now, **{noun: word}))

    with widgets.fold("Use your own words"):
        for column, noun in zip(st.columns(len(nouns)), nouns, strict=True):
            label, example = _NOUNS[noun]
            word = "" if getattr(words, noun) == getattr(usual, noun) else getattr(words, noun)
            bound = widgets.bound(f"data-word-{noun}", word, partial(rename, noun))
            column.text_input(label, placeholder=f"e.g. {example}", **bound)
        text.say("Write each in the singular, and an odd plural like person/people.", quiet=True)

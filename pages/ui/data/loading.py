"""A load in progress. The work is replaced only once a reading succeeds."""

import gc
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from metrics_core.errors import InputError, Question
from metrics_core.ingest import Table, load, open_table
from metrics_core.ingest.files.reader import Progress
from metrics_core.predictions import Predictions
from metrics_core.samples import SAMPLES
from metrics_core.scenario import Scenario, Words
from pages.ui import state

SECOND_FILES = ("labels", "rival")
_SCROLL_UP = "<script>document.querySelector('[data-testid=stMain]')?.scrollTo(0, 0) // {}</script>"
# Choices that were made for one column, and lapse when it changes.
_DEPENDENT = {
    "actual": ("positive", "task", "leave_out", "predicted_positive", "blank_outcome"),
    "labels": ("actual", "positive", "task", "leave_out", "unlisted"),
    "rival": ("reverse",),
    "task": ("positive", "leave_out", "score", "predicted", "score_is", "reverse", "unlisted"),
    "score": ("score_is", "no_score"),
    "predicted": ("predicted_positive", "class_order"),
    "amount": ("missing_amount",),
    "date": ("date_order",),
}


@dataclass(frozen=True)
class Upload:
    """Always bytes, so that nothing from the browser is ever taken for a path."""

    content: bytes
    name: str


@dataclass(frozen=True)
class Draft:
    source: Upload | Table
    options: Mapping[str, Any] = field(default_factory=dict)
    scenario: Scenario | None = None  # a sample brings its own
    again: bool = False  # another reading of the file that is loaded
    sample: str = ""
    problem: InputError | None = None  # None until it has been tried

    @property
    def table(self) -> Table | None:
        return self.source if isinstance(self.source, Table) else None


def pending() -> Draft | None:
    """The draft lapses if another page replaces the work, as opening a saved project does."""
    draft, over = st.session_state.get("draft", (None, None))
    return draft if over == _work_key() else None


def begin(draft: Draft | None) -> None:
    st.session_state["draft"] = draft, _work_key()


def _work_key() -> str | None:
    work = state.current()
    return work.key if work else None


def change(option: str, value: Any, *, answering: bool = False) -> None:
    """Read the file again with one choice changed; None leaves that choice to detection."""
    work = state.current()
    draft = pending()
    if draft is None or (draft.table is None and not answering):
        if work is None:
            return
        draft = Draft(work.table, work.options, sample=work.sample, again=True)
    lapsed = () if answering else _DEPENDENT.get(option, ())
    options = {name: given for name, given in draft.options.items() if name not in lapsed}
    if option == "sheet" and not answering:
        options = {name: given for name, given in options.items() if name in SECOND_FILES}
    if option == "rival" and value is None:
        options |= {"score": None, "predicted": None}
    if option == "score":
        options |= _directions(options, options.get("score", ()), value or ())
    options = {n: given for n, given in (options | {option: value}).items() if given is not None}
    begin(replace(draft, options=options, problem=None))


def _directions(
    options: Mapping[str, Any], before: Sequence[str], scores: Sequence[str]
) -> dict[str, Any]:
    """Each score keeps its direction, whichever of them becomes the main one."""
    turned = set(options.get("reverse", ()))
    if not (scores and scores[0] in turned):
        return {"reverse": [name for name in scores[1:] if name in turned] or None}
    return {
        "lower_is_positive": not options.get("lower_is_positive"),
        "reverse": [name for name in scores[1:] if name in before and name not in turned] or None,
    }


def answer(question: Question, choice: str) -> None:
    draft = pending()
    earlier = draft.options.get("leave_out", []) if draft else []
    several = {"leave_out": [*earlier, choice], "score": [choice], "predicted": [choice]}
    change(question.option, several.get(question.option, choice), answering=True)


def run() -> None:
    """Try the draft, if there is a new one, and show the page again if it became the work."""
    draft, top = pending(), st.container(key="data-progress")
    if draft is None or draft.problem:
        return
    slot = top.empty()
    if not draft.again:  # the ways in are at the foot of the page, and what follows is at its top
        top.html(_SCROLL_UP.format(state.fresh_id()), unsafe_allow_javascript=True)
    last: list[object] = []

    def progress(share: float, doing: str) -> None:
        if last != [step := int(share * 50), doing]:
            last[:] = [step, doing]
            slot.progress(share, f"{doing}…")

    progress(0, "Opening the file")
    try:
        sheet, encoding = draft.options.get("sheet"), draft.options.get("encoding")
        draft = replace(draft, source=_opened(draft.source, progress, sheet, encoding))
        uploads = {n: given for n, given in draft.options.items() if isinstance(given, Upload)}
        seconds = {name: _second(upload, progress) for name, upload in uploads.items()}
        draft = replace(draft, options={**draft.options, **seconds})
        assert draft.table
        predictions = load(draft.table, **draft.options, progress=progress)
        progress(1, "Ranking the cases")
        _start(draft, predictions)
    except InputError as error:
        options = {n: given for n, given in draft.options.items() if not isinstance(given, Upload)}
        begin(replace(draft, options=options, problem=error.with_traceback(None)))
        slot.empty()
        return
    begin(None)
    gc.collect()  # the app turns off Streamlit's own collection, and the last file may be large
    st.rerun()


def _opened(
    source: Upload | Table, progress: Progress, sheet: str | None, encoding: str | None
) -> Table:
    content = source if isinstance(source, Table) else source.content
    return open_table(content, name=source.name, sheet=sheet, encoding=encoding, progress=progress)


def _second(upload: Upload, progress: Progress) -> Table:
    try:
        return _opened(upload, progress, None, None)
    except Question as question:  # the sheet option belongs to the first file
        raise InputError(
            f"'{upload.name}' holds several tables. Save the one to match as a file of its own."
        ) from question


def _start(draft: Draft, predictions: Predictions) -> None:
    source = {"table": draft.table, "options": draft.options, "sample": draft.sample}
    scenario, work = draft.scenario, state.current()
    if work and draft.again:
        scenario = _carried_over(work.scenario, work.predictions, predictions)
        source["project"] = work.project
    elif work and scenario is None and _is_own(work) and _alike(work.predictions, predictions):
        scenario = work.scenario
        st.session_state["data-kept"] = scenario != Scenario()
    state.start(predictions, scenario or Scenario(), **source)


def _is_own(work: state.Work) -> bool:
    """A sample's costs are not carried to a real file, unless the analyst has made them theirs."""
    return not work.sample or work.scenario != SAMPLES[work.sample].scenario


def _alike(one: Predictions, other: Predictions) -> bool:
    """Whether a new file is another period's export of the last one."""
    return (one.columns, one.labels, one.model.is_probability) == (
        other.columns,
        other.labels,
        other.model.is_probability,
    )


def _carried_over(scenario: Scenario, before: Predictions, after: Predictions) -> Scenario:
    """Costs belong to a task, and a threshold to a scale."""
    if before.task != after.task:
        return Scenario(words=scenario.words)
    if before.task == "binary" and before.labels == after.labels[::-1]:
        old, blank = scenario.words, Words()  # each class keeps its own noun, if it was given one
        positive = "" if old.negative == blank.negative else old.negative
        negative = "" if old.positive == blank.positive else old.positive
        scenario = replace(scenario, words=replace(old, positive=positive, negative=negative))
    same_scale = before.model.is_probability == after.model.is_probability
    if same_scale and before.model.kind == after.model.kind:
        return scenario
    return replace(scenario, threshold=None)

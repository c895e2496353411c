"""Whether each row is a separate, held-out case of one model and one outcome."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from metrics_core.errors import Question
from metrics_core.ingest.cells.labels import key, truth
from metrics_core.ingest.cells.text import as_text, quoted, some
from metrics_core.ingest.conventions import says, words
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing.candidates import LOOKED_AT
from metrics_core.ingest.guessing.evidence import fit_differs
from metrics_core.ingest.guessing.repeats import Cases, is_time, keeps_outcome, time_columns
from metrics_core.ingest.selecting import conditions
from metrics_core.notes import Note, Remedy

_MOST_GROUPS = 200
_TEST, _HELD_OUT, _UNKNOWN, _DEVELOPMENT, _TRAINING = range(5)  # what a row was used for
_ALL_ROWS = Remedy("If all the rows are meant, say so", "where", '""')


class Pooled(Question):
    """Rows that do not belong together. Each choice is a value for `where`."""

    def __init__(
        self, cause: str, column: str, values: Sequence[str], of_models: bool = False
    ) -> None:
        self.cause, self.column, self.values, self.of_models = cause, column, values, of_models
        self.finding = f"{quoted(column)} ({some(values, 4)}) {cause}."
        compare = (
            [Remedy("To compare them, name the column", "models_in", column)] if of_models else []
        )
        question = Note(f"{self.finding} Which rows should be used?", *compare, _ALL_ROWS)
        super().__init__(question, "where", [f"{column}={value}" for value in values])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.cause, self.column, self.values, self.of_models)


class Marked(Pooled):
    """Training rows beside plainly marked test rows, which are the first choice."""

    @property
    def note_of_choice(self) -> Note:
        return Note(self.finding, Remedy("Choose other rows", "where"))


def check_rows(frame: Frame) -> None:
    """Raises `Pooled`, unless the user has said that all the rows of this very file are meant."""
    if pooled := _pooled(frame):
        if frame.options.all_rows_of != frame.table.sha256:
            raise pooled
        frame.note(f"All the rows were used, though {pooled.finding}", code="pooled")


def _pooled(frame: Frame) -> Pooled | None:
    o, places = frame.options, frame.columns.places
    taken = {o.actual, o.amount, o.count, o.weight, o.today_column, *(o.score or ())}
    taken |= {*(o.predicted or ()), *conditions(o.where or (), frame.names), o.models_in}
    parts = (frame.columns.main, frame.columns.joined.get("labels"))
    names = [n for n in frame.names if n not in taken and places[n].part in parts][:LOOKED_AT]
    for seen in (frame.profile(name) for name in names if says(name, "split")):
        if seen.variety == 1 and says(_few_values(frame, seen.name)[0], "training"):
            only = f"{quoted(seen.name)} marks every row as a training row, which flatters a model."
            frame.note(f"{only} Score cases that it has not seen.", warn=True)
    groups = [name for name in names if 2 <= frame.profile(name).variety <= _MOST_GROUPS]
    for name in groups:
        if _is_split(frame, name):
            return _split(frame, name)
    ordinary = [name for name in groups if says(name, "fold") or is_time(frame, name)]
    groups = [name for name in groups if name not in (*ordinary, o.id, o.group)]
    if o.actual and o.group and says(o.group, "member") and keeps_outcome(frame, o.group):
        # Each patient has several cases, so only a column's name can show that runs are stacked.
        groups = [n for n in groups if says(n, "model") or says(n, "run") or says(n, "outcome")]
    times = time_columns(frame, names)
    if o.actual and (found := Cases(frame, names, groups, times, ordinary[:3]).stacked()):
        name, cause, of_models = found
        return Pooled(cause, name, _values(frame, name), of_models)
    for name in groups:
        a_product = words(name) == "model" and (
            len(names) > 8 or any(says(n, "maker") for n in names)
        )
        by_name = says(name, "model") and not a_product and not frame.profile(name).is_fractional
        known = [says(value, "algorithm") for value in _few_values(frame, name)]
        if by_name or sum(known) >= max(2, 0.75 * len(known)):
            cause = "names several models, which would be scored as one"
            return Pooled(cause, name, _values(frame, name), True)
    return None


def _values(frame: Frame, name: str) -> list[str]:
    """Of the rows in use, as they are written and in the order of the file."""
    cells = as_text(frame.columns.cells(name, "text")).filter(frame.used)
    return list(cells.unique()[:1000].to_pylist())


def _split(frame: Frame, name: str) -> Pooled:
    values = sorted(_values(frame, name), key=partial(_use_of, name))
    uses = [_use_of(name, value) for value in values]
    cause = "marks training rows beside held-out ones, and training rows flatter a model"
    if max(uses) == _HELD_OUT:
        cause = "marks test rows beside validation rows, on which a model is tuned"
    if min(uses) >= _DEVELOPMENT:
        return Pooled("has outcomes only for training rows, which flatter a model", name, values)
    is_flag = None not in (truth(key(value)) for value in values)
    plain = uses[0] <= _HELD_OUT and uses.count(uses[0]) == 1
    if plain and (not is_flag or says(name, "split flag")):
        return Marked(cause, name, values)
    return Pooled(cause, name, values)


def _use_of(name: str, value: str) -> int:
    if (ticked := truth(key(value))) is not None:  # the column's name says what a tick means
        use = _use_of("", name) if name else _UNKNOWN
        if ticked or use == _UNKNOWN:
            return use
        return _TRAINING if use < _UNKNOWN else _HELD_OUT
    if words(value) == "dev":
        return _DEVELOPMENT
    if says(value, "fitted on"):
        return _TRAINING
    if says(value, "held out"):
        return _TEST if "test" in value.lower() else _HELD_OUT
    return _UNKNOWN


def _few_values(frame: Frame, name: str) -> list[str]:
    seen = frame.profile(name)
    return as_text(seen.cells).unique().to_pylist() if seen.variety <= 30 else []


def _is_split(frame: Frame, name: str) -> bool:
    seen, o = frame.profile(name), frame.options
    sure, hinted = says(name, "split flag"), says(name, "fitted on") or says(name, "held out")
    if (sure or hinted) and seen.is_two_way and None not in map(truth, seen.labels.keys):
        # `test` and `completed_training` may be features, so the model's fit decides.
        model = (o.score or o.predicted or [name])[0]
        return sure or (bool(o.actual) and fit_differs(frame, model, o.actual or "", name))
    values = _few_values(frame, name)
    if {"dev", "oot"} <= set(map(words, values)):  # a scorecard is built on its `dev` sample
        return True
    trained = sum(says(value, "training") for value in values)
    if 0 < trained < len(values) and (says(name, "split") or says(name, "fold")):
        return True
    if says(name, "split") and {_use_of(name, value) for value in values} == {_TEST, _HELD_OUT}:
        return True  # the model was tuned on its validation rows
    uses = [(says(value, "fitted on"), says(value, "held out")) for value in values]
    plain = trained > 0 or all(map(any, uses))
    return plain and {(True, False), (False, True)} <= set(uses)

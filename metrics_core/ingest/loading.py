"""From a table to Predictions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from metrics_core.errors import InputError
from metrics_core.formats import percent
from metrics_core.ingest import extras, roles, sizes, stand_ins, tasks
from metrics_core.ingest.actual import find_actual
from metrics_core.ingest.binary import Binary
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.files.encoding import not_a_table
from metrics_core.ingest.files.reader import Progress, Use, no_progress
from metrics_core.ingest.frame import Frame, no_rows
from metrics_core.ingest.joining import find_match, join
from metrics_core.ingest.multiclass import read_multiclass
from metrics_core.ingest.options import Options
from metrics_core.ingest.outcome import Outcome
from metrics_core.ingest.regression import read_regression
from metrics_core.ingest.table import Source, find_column, open_table
from metrics_core.ingest.unlisted import join_outcomes
from metrics_core.predictions import Predictions

Names = str | Sequence[str] | None
_ONE_COLUMN = ("actual", "amount", "count", "weight", "id", "date")
_SEVERAL_COLUMNS = ("score", "predicted", "segment", "keep", "reverse")
_MANY_LEFT_OUT = 0.03


def load(
    source: Source,
    *,
    actual: str | None = None,
    score: Names = None,
    predicted: Names = None,
    positive: object = None,
    amount: str | None = None,
    count: str | None = None,
    weight: str | None = None,
    lower_is_positive: bool = False,
    reverse: Names = None,
    labels: "Source | None" = None,
    rival: "Source | None" = None,
    id: str | None = None,
    sheet: str | None = None,
    task: str | None = None,
    segment: Names = None,
    date: str | None = None,
    keep: Names = None,
    score_is: str | None = None,
    predicted_positive: object = None,
    leave_out: object = None,
    blank_outcome: str | None = None,
    unlisted: str | None = None,
    no_score: object = None,
    class_order: str | None = None,
    missing_amount: str | None = None,
    unreadable: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> Predictions:
    """Read predictions from a path, a file object, a DataFrame or an opened table.

    The keywords are the command line's flags; docs/input-files.md describes them. What is not
    named is detected, and "" says that there is no such column. A file with more than one sensible
    reading raises `Question`. `load(other, **predictions.options)` reads another file the same way.
    """
    given = locals()
    options = Options.of({name: given[name] for name in Options.__dataclass_fields__})
    table = open_table(source, sheet=sheet, encoding=encoding, progress=progress)
    if len(table.columns) == 1:
        raise not_a_table(table.name)
    if not len(table.profile(table.columns[0]).cells):
        raise no_rows(table)
    frame = Frame(table, options, progress or no_progress)
    added: dict[str, list[str]] = {"labels": [], "rival": []}
    for role, second in (("labels", labels), ("rival", rival)):
        if second is not None:
            other = open_table(second, encoding=encoding, progress=progress)
            match = find_match(frame, other, id)
            id, added[role] = match.id, (join_outcomes if role == "labels" else join)(frame, match)
    options = replace(frame.options, id=id, unlisted=None if labels is None else unlisted)
    frame.options = _with_real_names(frame, options, added["labels"])
    predictions = _read(frame, added["labels"], added["rival"])
    opening = {name: value for name in ("sheet", "encoding") if (value := given[name])}
    return replace(predictions, options={**predictions.options, **opening})


def _with_real_names(frame: Frame, options: Options, outcomes: list[str]) -> Options:
    names: dict[str, Any] = {}
    for role in _ONE_COLUMN:
        if name := getattr(options, role):
            names[role] = find_column(name, frame.columns)
    for role in _SEVERAL_COLUMNS:
        if several := getattr(options, role):
            names[role] = tuple(dict.fromkeys(find_column(n, frame.columns) for n in several))
    for name in outcomes:  # where both files have the column, the outcomes' file is meant
        if frame.places[name].name == names.get("actual"):
            names["actual"] = name
    if names.get("actual") in (*names.get("score", ()), *names.get("predicted", ())):
        raise InputError(
            f"{quoted(names['actual'])} cannot be both what happened and the prediction. Choose "
            "another column for one of them."
        )
    return replace(options, **names)


def _read(frame: Frame, outcomes: list[str], rivals: list[str]) -> Predictions:
    o = frame.options
    actual = o.actual or find_actual(frame, outcomes, rivals)
    regression = tasks.is_regression(frame, actual)
    amount = o.amount if o.amount is not None or regression else sizes.likely_amount(frame, actual)
    kinds: dict[str, extras.Kind] = dict.fromkeys([*(o.segment or ()), *(o.keep or ())], "auto")
    kinds |= {o.id: "text"} if o.id else {}
    kinds |= {o.date: "date"} if o.date else {}
    _read_ahead(frame, actual, regression, amount, kinds)

    count = sizes.read_multiplier(frame, o.count, "count") if o.count else None
    weight = sizes.read_multiplier(frame, o.weight, "weight") if o.weight else None
    outcome = _read_outcome(frame, actual, regression, rivals)
    roles.check_reversed(o.reverse or (), outcome.models)
    if outcome.task != "binary" and not o.amount:
        amount = None
    amounts = sizes.read_amount(frame, amount) if amount else None
    taken = [actual, *(model.name for model in outcome.models)]
    if outcome.task == "binary" and amount is None:
        sizes.point_at_amounts(frame, taken)
    sizes.point_at_multipliers(frame, taken)
    sizes.note_multipliers(frame, count, weight)
    _warn_of_left_out(frame, outcome)

    amount = o.amount if amounts is None else amount
    resolved = replace(o, actual=actual, task=outcome.task, amount=amount, **outcome.choices)
    chosen = resolved.to_dict()
    plain_rows = frame.table.first_row == 2 and frame.used.all()
    return Predictions(
        task=outcome.task,
        actual=frame.in_use(outcome.actual),
        models=tuple(replace(m, values=frame.in_use(m.values)) for m in outcome.models),
        labels=outcome.labels,
        amount=None if amounts is None else frame.in_use(amounts),
        count=None if count is None else frame.in_use(count),
        weight=None if weight is None else frame.in_use(weight),
        lower_is_positive=o.lower_is_positive and outcome.models[0].kind == "score",
        cut=outcome.cut,
        columns={r: chosen[r] for r in (*_ONE_COLUMN, *_SEVERAL_COLUMNS[:3]) if chosen.get(r)},
        options=chosen,
        kept={name: _kept(frame, name, kind) for name, kind in kinds.items()},
        row_numbers=None if plain_rows else np.flatnonzero(frame.used) + frame.table.first_row,
        left_out=frame.left_out(),
        notes=tuple(frame.notes),
        warnings=tuple(frame.warnings),
        name=frame.table.name,
        sha256=frame.table.sha256,
    )


def _read_ahead(
    frame: Frame, actual: str, regression: bool, amount: str | None, kinds: dict[str, extras.Kind]
) -> None:
    """Fetch the columns that will probably be used, so that the file is parsed only once."""
    o = frame.options
    uses: dict[str, Use] = {name: _use(frame, name, kind) for name, kind in kinds.items()}
    numbers = [name for name in (amount, o.count, o.weight) if name]
    if regression:
        numbers += [actual, *(o.predicted or o.score or roles.predicted_numbers(frame, actual)[:1])]
    else:
        scores = roles.scores(frame, actual)[:1] if o.score is None else o.score
        numbers += [name for name in scores if not frame.profile(name).vector]
        classes = roles.predicted_classes(frame, actual)[:1] if o.predicted is None else o.predicted
        uses |= dict.fromkeys([actual, *classes], "label")
    frame.fetch(uses | dict.fromkeys(numbers, "number"))


def _read_outcome(frame: Frame, actual: str, regression: bool, rivals: list[str]) -> Outcome:
    if regression:
        return read_regression(frame, actual, rivals)
    o = frame.options
    classes = tasks.actual_classes(frame, actual)
    stand_ins.decode_classes(frame, actual, classes)
    several = tasks.has_several_classes(frame, actual, classes)
    if o.task == "multiclass" or (several and o.task is None and o.positive is None):
        return read_multiclass(frame, actual, classes, rivals)
    if len(classes.names) > 2 and o.positive is None:
        raise tasks.ask_for_one_class(actual, classes)
    return Binary(frame, actual, classes, rivals).read()


def _use(frame: Frame, name: str, kind: extras.Kind) -> Use:
    return extras.use_for(frame.places[name].table, frame.places[name].name, kind)


def _kept(frame: Frame, name: str, kind: extras.Kind) -> pd.Series:
    cells, place = frame.cells(name, _use(frame, name, kind)), frame.places[name]
    cells = cells if frame.used.all() else cells.filter(frame.used)
    return extras.as_series(place.table, place.name, cells, kind, frame.options, frame.note)


def _warn_of_left_out(frame: Frame, outcome: Outcome) -> None:
    # A row that stands for no cases loses nothing by being left out.
    lost = [rows for reason, rows in frame.dropped if not reason.endswith(" is zero")]
    if not lost:
        return
    rows, used = np.concatenate(lost), int(frame.used.sum())
    if len(rows) > _MANY_LEFT_OUT * (used + len(rows)):
        frame.note(
            f"{percent(len(rows) / (used + len(rows)))} of the rows ({len(rows):,}) were left "
            "out. The results hold for the rest, which may not be typical.",
            warn=True,
        )
    if outcome.task == "regression" or outcome.known is None:
        return
    classes = outcome.actual.astype(np.int64)
    gone = np.bincount(classes[rows[outcome.known[rows]]], minlength=len(outcome.labels))
    every = gone + np.bincount(classes[frame.used], minlength=len(outcome.labels))
    worst = int(gone.argmax())
    expected = gone.sum() * every[worst] / every.sum()
    noise = np.sqrt(expected * (1 - every[worst] / every.sum()))
    if 2 * gone[worst] > gone.sum() and gone[worst] > max(expected + 2.5 * noise, 1):
        frame.note(
            f"The rows left out fall mostly in one class: {gone[worst]:,} of {gone.sum():,} with a "
            f"known outcome are {quoted(outcome.labels[worst])}, which is "
            f"{percent(gone[worst] / every[worst])} of that class. The results may be biased.",
            warn=True,
        )

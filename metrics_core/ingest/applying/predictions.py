"""A Reading and its columns to Predictions."""

from dataclasses import replace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from metrics_core.formats import counted, percent
from metrics_core.ingest.applying import answers, kept, outcomes, sizes
from metrics_core.ingest.applying.models import read_model
from metrics_core.ingest.applying.today import read_today
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.columns import Columns, rows_in_words
from metrics_core.ingest.frame import Frame
from metrics_core.notes import distinct
from metrics_core.predictions import LeftOut, Model, Predictions, Task
from metrics_core.reading import Reading

MANY_LEFT_OUT = 0.03


def predictions_of(columns: Columns, reading: Reading) -> Predictions:
    frame = Frame(columns, o := reading.options)
    outcomes.drop_unmatched(frame)
    count, weight = sizes.read_multipliers(frame)
    actual = outcomes.read_outcomes(frame, reading)
    before = len(frame.dropped)
    models = [read_model(frame, reading, reading.outputs[0])]
    unscored = range(before, len(frame.dropped))
    models += [read_model(frame, reading, output) for output in reading.outputs[1:]]
    if o.task == "regression":
        outcomes.skip_sum(frame, [actual, models[0].values])
    automates, task = o.task == "automate", "binary" if o.task == "automate" else o.task
    if automates:
        frame.drop(actual < 0, "the model gave no answer")
        answers.warn_of_gaps(frame, models[0], sum(len(frame.dropped[n][1]) for n in unscored))
    kept.drop_repeats(frame)
    amount = sizes.read_amount(frame, o.amount) if o.amount else None
    sizes.note_multipliers(frame, count, weight)
    today = read_today(frame)
    others = kept.read_kept(frame)
    if automates and o.actual:
        others |= answers.classes_of(frame, reading, outcomes.read_classes(frame, o.actual))
    left_out = _left_out(frame, unscored)
    if left_out and o.actual and o.task != "regression":
        _warn_of_bias(frame, actual, reading.labels)

    def in_use(values: NDArray[Any] | None) -> Any:
        return None if values is None else frame.in_use(values)

    def finished(model: Model) -> Model:
        values = in_use(model.values)
        shares = model.is_probability and bool(values.min() >= 0 and values.max() <= 1)
        return replace(model, values=values, is_probability=shares)

    unknown = models[0].values[frame.without_outcome] if models[0].kind == "score" else np.empty(0)
    lost = np.concatenate([np.empty(0, np.int64), *(frame.dropped[n][1] for n in unscored)])
    sizes_lost = np.ones(len(lost)) if count is None else count[lost]
    by_class = np.bincount(actual[lost] == 1, sizes_lost, minlength=2).astype(float)
    reading = replace(reading, options=replace(o, today_flagged=today.flagged))
    plain_rows = columns.table.first_row == 2 and columns.main.rows is None and not frame.dropped
    return Predictions(
        task=cast(Task, task),
        actual=in_use(actual == 1 if task == "binary" else actual),
        models=tuple(map(finished, models)),
        labels=reading.labels,
        amount=in_use(amount),
        count=in_use(count),
        weight=in_use(weight),
        lower_is_positive=automates or (bool(o.lower_is_positive) and models[0].kind == "score"),
        columns=reading.roles,
        reading=reading,
        kept=others | today.kept,
        today_without_outcome=today.without_outcome,
        today_spellings=today.spellings,
        headings=columns.headings(),
        scores_without_outcome=unknown[np.isfinite(unknown)] if len(unknown) else None,
        has_outcomes=bool(o.actual),
        cases_without_score=by_class if task == "binary" else None,
        row_numbers=None if plain_rows else columns.row_numbers(np.flatnonzero(frame.used)),
        left_out=left_out,
        notes=distinct(columns.notes, frame.notes),
        warnings=distinct(columns.warnings, frame.warnings),
        name=columns.table.name,
        sha256=columns.table.sha256,
        query=columns.table.query,
    )


def _left_out(frame: Frame, unscored: range) -> tuple[LeftOut, ...]:
    groups, lost = list(frame.columns.broken), sum(len(g.row_numbers) for g in frame.columns.broken)
    for place, (reason, positions) in enumerate(frame.dropped):
        if reason.code == "total":
            frame.note(f"Skipped {frame.columns.where(positions)}, {reason}.")
        else:
            groups.append(
                LeftOut(reason.text, frame.columns.row_numbers(positions), place in unscored)
            )
            if reason.code != "no_cases":
                lost += len(positions)
    for group in groups:
        rows = counted(len(group.row_numbers), "row", "rows")
        which = rows_in_words(group.row_numbers, "others")
        frame.note(f"Left out {rows} where {group.reason}: {which}.")
    if lost and (share := lost / (lost + int(frame.used.sum()))) > MANY_LEFT_OUT:
        most = max(groups, key=lambda group: len(group.row_numbers)).reason
        because = ", most because" if len(groups) > 1 else " because"
        frame.note(
            f"{percent(share)} of the rows ({lost:,}) were left out{because} {most}. The results "
            "hold for the rest, which may not be typical.",
            warn=True,
            code="many_left_out",
        )
    return tuple(groups)


def _warn_of_bias(frame: Frame, classes: NDArray[Any], labels: tuple[str, ...]) -> None:
    lost = [classes[rows] for reason, rows in frame.dropped if not reason.code]
    known = np.concatenate([classes[:0], *lost])
    gone = np.bincount(known[known >= 0], minlength=len(labels))
    every = gone + np.bincount(classes[frame.used], minlength=len(labels))
    worst = int(gone.argmax())
    expected = gone.sum() * every[worst] / every.sum()
    noise = np.sqrt(expected * (1 - every[worst] / every.sum()))
    if 2 * gone[worst] > gone.sum() and gone[worst] > max(expected + 2.5 * noise, 1):
        frame.note(
            f"The rows left out fall mostly in one class: {gone[worst]:,} of {gone.sum():,} with a "
            f"known outcome are {quoted(labels[worst])}, which is "
            f"{percent(gone[worst] / every[worst])} of that class. The results may be biased.",
            warn=True,
        )

"""Reading a saved project's rows in another way, when their file is no longer there."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from metrics_core.errors import InputError
from metrics_core.ingest.applying.predictions import predictions_of
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.columns import Columns
from metrics_core.ingest.files.reader import Held
from metrics_core.ingest.files.typed import to_array
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing import automation, binary, hints
from metrics_core.ingest.table import Table
from metrics_core.notes import distinct
from metrics_core.options import Options
from metrics_core.predictions import Predictions
from metrics_core.reading import Origin, Output, Reading

_ALWAYS_READ = ("task", "positive", "score", "predicted", "lower_is_positive")
_READ_IF_CHANGED = ("date", "date_order", "group", "today_column", "today_flagged", "keep")


def with_roles(saved: Predictions, **changes: Any) -> Predictions:
    """Takes the keywords of `load` that give a kept column a role, or single out a class."""
    given = {n: value for n, value in {**saved.options, **changes}.items() if value is not None}
    read = {n: given.get(n) for n in (*_ALWAYS_READ, *changes.keys() & _READ_IF_CHANGED)}
    read |= {role: saved.columns.get(role) for role in ("actual", "amount", "count", "weight")}
    if "today_flagged" in changes:
        read["today_column"] = given.get("today_column")
    if saved.automates:  # the rows hold whether each answer was right, however the file said it
        read |= {"score": None, "predicted": None, "wrong_is": saved.positive}
    frame = Frame(_columns(saved), Options.of(read))
    outputs = tuple(model.output for model in saved.models)
    reading = Reading(frame.options, outputs, saved.labels, saved.labels, saved.cut)
    kept = dict(saved.kept)
    if changes.get("task") == "automate" and not saved.automates:
        reading = automation.of_classes(frame, reading)
    elif "positive" in changes:
        reading = binary.one_of_several(frame, reading)
        if "amount" not in given:
            reading = replace(reading, options=replace(reading.options, amount=hints.amount(frame)))
    elif names := changes.get("score") or changes.get("predicted"):
        held = {output.name: output for output in outputs}
        chosen = [held.get(name) or _rival(frame, saved, name) for name in names]
        chances = [output for output in outputs if output.kind == "probabilities"]
        reading = replace(reading, outputs=(*chosen, *chances))
        for model in saved.models:
            if model.name not in names and model.kind in ("score", "number"):
                kept.setdefault(model.name, pd.Series(model.values))  # to be chosen again
    frame.publish_notes()
    now = predictions_of(frame.columns, reading)
    rows = [one.numbers_of(np.arange(one.rows)) for one in (saved, now)]
    if now.rows < saved.rows:
        kept = {
            n: column[np.isin(rows[0], rows[1])].reset_index(drop=True)
            for n, column in kept.items()
        }
    before, options = saved.settled_reading(), Options.of({**given, **now.options})
    reading = replace(now.settled_reading(), options=options)
    if saved.automates:
        options = replace(options, wrong_is=before.options.wrong_is)
        reading = replace(before, options=options, outputs=reading.outputs)
    elif not now.automates:
        reading = replace(reading, classes=before.classes)
    same_today = reading.options.today_column == saved.options.get("today_column")
    return replace(
        now,
        columns=reading.roles,
        reading=reading,
        kept=kept | dict(now.kept),
        today_without_outcome=saved.today_without_outcome if same_today else {},
        today_spellings=saved.today_spellings if same_today else now.today_spellings,
        headings=saved.headings,
        query=saved.query,
        is_reduced=saved.is_reduced,
        scores_without_outcome=saved.scores_without_outcome
        if now.model.name == saved.model.name
        else None,
        cases_without_score=saved.cases_without_score
        if (now.model.name, now.labels) == (saved.model.name, saved.labels)
        else None,
        row_numbers=rows[1] if now.rows < saved.rows else saved.row_numbers,
        left_out=(*saved.left_out, *now.left_out),
        notes=distinct(saved.notes, now.notes),
        warnings=distinct(saved.warnings, now.warnings),
    )


def _rival(frame: Frame, saved: Predictions, name: str) -> Output:
    if not np.isfinite(frame.columns.numbers(name).values).all():
        raise InputError(
            f"{quoted(name)} is empty in some rows, and models must be compared on the same cases. "
            "Load the file again and choose it there, which leaves those rows out."
        )
    if saved.automates:
        return Output(name, "score", Origin(name, is_confidence=True))
    if saved.task == "regression":
        return Output(name, "number", Origin(name))
    frame.settle(score_is=saved.options.get("score_is"))
    return binary.rival(frame, saved.labels, name)


def _columns(saved: Predictions) -> Columns:
    """Scores are held ready under their origins, and classes as the file spelt them."""

    def written(codes: np.ndarray, labels: list[str]) -> pa.Array:
        return pa.DictionaryArray.from_arrays(codes.astype(np.int32), labels)

    cells = {name: to_array(column) for name, column in saved.kept.items()}
    for role in ("actual", "amount", "count", "weight"):
        if (values := getattr(saved, role)) is not None:
            as_labels = role == "actual" and saved.labels
            column = written(values, list(saved.labels)) if as_labels else pa.array(values)
            cells[saved.columns[role]] = column
    scores: dict[Origin, Any] = {}
    for model in saved.models:
        origin, each = model.origin or Origin(model.name), model.class_origins
        if model.kind == "probabilities":
            scores |= {one: model.values[:, code].copy() for code, one in enumerate(each) if one}
        elif model.kind != "class":
            scores[origin] = model.values
        elif each:
            cells[model.name] = written(model.values, [o.positive_spellings[0] for o in each if o])
        else:
            flagged = origin.positive_spellings[0]
            cells[model.name] = written(model.values, [f"not {flagged}", flagged])
    table = Table(Held(cells), saved.name, saved.sha256)
    table.row_numbers = saved.numbers_of(np.arange(saved.rows))
    table.first_row = 0  # so that the rows' numbers are looked up
    columns = Columns(table, None)
    columns.scores = scores
    return columns

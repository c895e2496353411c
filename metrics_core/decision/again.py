"""Deciding again: a later file, read as a decision's was, with that decision as its baseline."""

from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd

from metrics_core.decision.check import Check, check
from metrics_core.decision.check.unscored import is_unscored
from metrics_core.decision.later_files import open_as_recorded, read_as_recorded
from metrics_core.decision.record import Record
from metrics_core.errors import InputError, Question
from metrics_core.ingest import open_table
from metrics_core.ingest.table import SampledTable, Source, Table, has_column
from metrics_core.notes import Note, Remedy, distinct, flag
from metrics_core.options import SECOND_FILES, unaliased
from metrics_core.policy.earlier import CHOICE_LABELS, EarlierDecision, Lineage, per_1000
from metrics_core.predictions import HIGHEST, Predictions

_OF_THE_MODEL = ("score", "predicted", "score_is", "lower_is_positive", "no_score", "reverse")


class WhichModel(Question):
    """Whether the column that a decision's rule reads still holds that decision's model."""

    def __init__(self, question: str, *_: object) -> None:
        super().__init__(question, "model", ("same-model", "new-model"))

    def __str__(self) -> str:
        return f"{self.note} Answer with {flag('same_model')} or {flag('new_model')}."


def earlier_decision(record: Record, lineage: Lineage) -> EarlierDecision:
    return EarlierDecision(
        project=record.project,
        question=record.question,
        number=record.number,
        date=record.date,
        policy=record.policy,
        agreed=record.agreed,
        cases=record.cases,
        per_1000=per_1000(record.outcomes, record.cases),
        lineage=lineage,
    )


def model_column(record: Record) -> tuple[str, str]:
    """The option that names the decision's model, and the column that it named."""
    main = record.file.reading.outputs[0]
    return "score" if main.kind == "score" else "predicted", main.name


def read_after(
    record: Record,
    source: Source,
    *,
    same_model: bool = False,
    new_model: bool = False,
    old_score: str | None = None,
    **given: Any,
) -> Predictions:
    """`given` holds keywords of `load`, and may name another model's column as the score.

    `same_model` and `new_model` say whether the column that the rule reads is still that model's.
    `old_score` names the column that holds that model, if it has been renamed.
    """
    if same_model and new_model:
        raise InputError("A model is either the same or new, not both. Say which.")
    given = unaliased(given)
    opening = {key: given.pop(key) for key in ("sheet", "encoding") if key in given}
    table = open_as_recorded(record, source, **opening)
    given |= {role: open_table(given[role]) for role in SECOND_FILES if role in given}
    if isinstance(given.get("keep"), str):
        given["keep"] = [given["keep"]]
    role, recorded = model_column(record)
    named = given.get("score") or given.get("predicted") or [recorded]
    if record.policy.score.refers:  # then a predicted class is the answer, and not the model
        named = given.get("score") or [recorded]
    main = named if isinstance(named, str) else named[0]
    old_column = old_score or recorded
    if same_model and old_column != HIGHEST and not has_column(old_column, table):
        old_column = main  # the same model, under a new name
    shared = {key: value for key, value in given.items() if key not in _OF_THE_MODEL}

    def read_old() -> Predictions:
        renamed = {} if old_column == recorded else {role: [old_column]}
        return _read(record, table, shared | renamed | (given if main == old_column else {}))

    old = None
    if same_model or old_score:
        old = read_old()
    elif not new_model and (main == recorded or has_column(recorded, table)):
        try:
            old = read_old()
        except InputError:
            if not has_column(recorded, table):
                raise
            _read(record, table, shared | {role: [recorded]})  # any other fault is raised again
            raise _which_model(record, recorded) from None  # the column is on another scale
        if record.policy.needs and have_moved(check(record, old)):
            raise _which_model(record, recorded)
    if old is not None and main == old_column:
        return replace(old, earlier=earlier_decision(record, Lineage(True, old.model.name)))

    if old is not None and isinstance(table, SampledTable):
        table = table.all_rows("the old model's choices are matched to single rows")
        old = read_old()
    if not (given.get("score") or given.get("predicted")):
        # Naming it has its scale judged afresh.
        given[role] = record.file.reading.options.score if main == HIGHEST else [main]
    rows = _read(record, table, given, keep=[old_column] if old else [])
    earlier = earlier_decision(record, Lineage(False, old_column if old else ""))
    if old is None:
        notes = distinct(rows.notes, [_no_baseline(record, recorded != main and not new_model)])
        return replace(rows, earlier=earlier, notes=notes if record.policy.needs else rows.notes)
    kept = {**rows.kept, earlier.choices_column: _choices(record, old, rows)}
    return replace(rows, earlier=earlier, kept=kept)


def _read(
    record: Record, table: Table, given: dict[str, Any], keep: list[str] | None = None
) -> Predictions:
    """A check needs only the rule's columns. A new decision wants the others too."""
    recorded, wanted = record.file.reading.options.to_dict(), dict[str, Any]()
    for option in ("amount", "id"):
        if recorded.get(option) and has_column(recorded[option], table):
            wanted[option] = recorded[option]
    if segments := [name for name in recorded.get("segment", ()) if has_column(name, table)]:
        wanted["segment"] = segments
    others = [
        *record.agreed.columns,
        *record.policy.label_columns,
        *recorded.get("keep", ()),
        *(keep or ()),
    ]
    others = [*given.get("keep", ()), *(name for name in others if has_column(name, table))]
    wanted |= given
    if others:
        wanted["keep"] = list(dict.fromkeys(others))
    rows = read_as_recorded(record, table, **wanted)
    if not rows.has_outcomes:
        raise InputError(
            "A new decision needs outcomes, and this file has none yet. It can still be checked.",
            Remedy("If a column holds them, name it", "actual"),
        )
    return Predictions(**{entry.name: getattr(rows, entry.name) for entry in fields(Predictions)})


def have_moved(result: Check) -> bool:
    """Whether the checked scores are unlike the record's, as another model's would be."""
    tests = [test for test in result.tests if test.fails and not is_unscored(test)]
    return any(test.code in ("scores_shifted", "scores_reversed") for test in tests)


def _which_model(record: Record, column: str) -> WhichModel:
    return WhichModel(
        f"The scores in “{column}” have moved since decision {record.number}. Are they from the "
        "same model, or has it been retrained?"
    )


def _no_baseline(record: Record, may_be_renamed: bool) -> Note:
    text = (
        f"This is a new model, and the file lacks the scores of decision {record.number}'s. Its "
        "threshold means nothing here, so there is no saving to give."
    )
    if may_be_renamed:
        return Note(text, Remedy("If only the column's name is new, say so", "same_model"))
    return Note(text, Remedy("If a column holds the old scores, name it", "old_score"))


def _choices(record: Record, old: Predictions, rows: Predictions) -> pd.Series:
    """What the rule does to each of `rows`. As in production, a row with no score is passed.

    With no confidence, it is referred.
    """
    record.policy.check_fits(old)
    old_numbers, numbers = (own.numbers_of(np.arange(own.rows)) for own in (old, rows))
    unscored = int(record.policy.score.refers)
    codes = pd.Series(record.policy.choices(old), old_numbers).reindex(numbers, fill_value=unscored)
    return pd.Series(pd.Categorical.from_codes(codes.to_numpy(), CHOICE_LABELS))

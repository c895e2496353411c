"""Asking where a column of a record's file has gone, in a later file that lacks it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from metrics_core.decision.check.lookalikes import could_be_outcomes
from metrics_core.decision.record import Record
from metrics_core.errors import InputError, Question
from metrics_core.formats import listed
from metrics_core.ingest.conventions import rank
from metrics_core.ingest.profile import Profile
from metrics_core.ingest.table import Table, find_column, has_column
from metrics_core.notes import Note, Remedy
from metrics_core.policy import AsDecided
from metrics_core.predictions import Predictions

_ROLES = {"score": "the score", "predicted": "the predicted class", "amount": "the amount"}
_MOST_ASKED = 200  # columns, each of which has to be sampled


def _names(values: Mapping[str, Any]) -> set[str]:
    lists = (value if isinstance(value, list | tuple) else [value] for value in values.values())
    return {name for names in lists for name in names if isinstance(name, str)}


def _spare(record: Record, table: Table, given: Mapping[str, Any]) -> list[Profile]:
    """The columns that have no other part. So the score is never offered as the outcome."""
    roles = {role: given.get(role) for role in (*_ROLES, "actual", "id", "date")}
    taken = _names(record.file.columns) | _names(roles) | set(record.agreed.columns)
    used = {find_column(name, table.columns) for name in taken if has_column(name, table)}
    return [table.profile(name) for name in table.columns[:_MOST_ASKED] if name not in used]


def _ask(name: str, what: str, option: str, choices: Sequence[str], table: Table) -> InputError:
    lacks = f"The file has no column “{name}”, which was {what}."
    if choices:
        return Question(f"{lacks} What is it called now?", option, choices)
    columns = listed([f"“{column}”" for column in table.columns[:20]])
    return InputError(f"{lacks} Check that this is the right file: it has {columns}.")


def ask_for_roles(
    record: Record, table: Table, options: Mapping[str, Any], given: Mapping[str, Any]
) -> None:
    for role, what in _ROLES.items():
        names = options.get(role) or [""]
        name = names if isinstance(names, str) else names[0]
        if name and role not in given and not has_column(name, table):
            fits = [
                column.name
                for column in _spare(record, table, given)
                if (column.is_two_way if role == "predicted" else _is_quantity(column))
            ]
            fits.sort(key=lambda other: rank(other, role) is None)
            raise _ask(name, what, role, fits, table)


def _is_quantity(column: Profile) -> bool:
    return bool(column.vector) or (column.is_numeric and not column.is_two_way)


def ask_for_outcomes(
    record: Record,
    table: Table,
    name: str,
    given: Mapping[str, Any],
    scores: Callable[[], Predictions],
) -> None:
    """Outcomes under another name must not be taken for outcomes that have not arrived."""
    scores, had = cache(scores), record.file.options.get("keep") or ()
    fits = [
        column.name
        for column in _spare(record, table, given)
        if column.name not in had and could_be_outcomes(record, table, column, scores)
    ]
    if fits:
        text = f"The file has no column “{name}”, which held the outcomes. Does another hold them?"
        none = Remedy("If none does, check the scores alone", "no_outcomes")
        raise Question(Note(text, none), "actual", fits)


def other_columns(
    record: Record, table: Table, renamed: Sequence[str], given: Mapping[str, Any]
) -> dict[str, str]:
    """The columns that the costs and the rule name, each with its name in this file.

    Each of `renamed` is OLD=NEW.
    """
    decided = [record.policy.column] if isinstance(record.policy, AsDecided) else []
    names = {name: name for name in (*record.agreed.columns, *decided)}
    if (amount := record.file.columns.get("amount")) in list(names) and given.get("amount"):
        names[amount] = given["amount"]
    for pair in renamed:
        old = max((name for name in names if pair.startswith(f"{name}=")), key=len, default=None)
        if old is None:
            known = listed([f"“{name}”" for name in names]) or "none"
            raise InputError(f"“{pair}” is not OLD=NEW for a column that the costs name: {known}.")
        names[old] = find_column(pair[len(old) + 1 :], table.columns)
    for old, new in names.items():
        if not has_column(new, table):
            fits = [
                f"{old}={column.name}"
                for column in _spare(record, table, given)
                if column.name not in names.values()
                and (column.is_classes if old in decided else column.is_numeric)
            ]
            what = "the decision" if old in decided else "part of the costs"
            raise _ask(old, what, "renamed", fits, table)
    return {old: find_column(new, table.columns) for old, new in names.items()}

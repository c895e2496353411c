"""Asking where a column of a record's file has gone, in a later file that lacks it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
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
from metrics_core.options import Options
from metrics_core.policy import AsDecided
from metrics_core.predictions import Predictions
from metrics_core.reading import Reading

_ROLES = {"score": "the score", "predicted": "the predicted class", "amount": "the amount"}
_MOST_ASKED = 200  # columns, each of which has to be sampled


def _first(options: Options, role: str) -> str:
    names = getattr(options, role) or ""
    return names if isinstance(names, str) else names[0]


def _spare(record: Record, table: Table, taken: Iterable[str]) -> list[Profile]:
    """The columns that have no other part. So the score is never offered as the outcome."""
    names = (*record.file.reading.options.columns, *taken)
    used = {find_column(name, table.columns) for name in names if has_column(name, table)}
    return [table.profile(name) for name in table.columns[:_MOST_ASKED] if name not in used]


def new_names(
    record: Record,
    reading: Reading,
    table: Table,
    renamed: Sequence[str],
    given: Mapping[str, Any],
    *,
    ask: bool,
) -> dict[str, str]:
    """This table's name for each column that the rule and its costs need.

    `given` holds keywords of `load`, and each of `renamed` is OLD=NEW.
    """
    then, now = reading.options, Options.of(given)
    roles = {_first(then, role): role for role in _ROLES if _first(then, role)}
    names = {name: name for name in (*roles, *(then.keep or ()))}
    names |= {old: _first(now, role) for old, role in roles.items() if role in given}
    for pair in renamed:
        old = max((name for name in names if pair.startswith(f"{name}=")), key=len, default=None)
        if old is None:
            known = listed([f"“{name}”" for name in then.keep or ()]) or "none"
            raise InputError(f"“{pair}” is not OLD=NEW for a column that the costs name: {known}.")
        names[old] = find_column(pair[len(old) + 1 :], table.columns)
    for old, new in names.items():
        if has_column(new, table):
            names[old] = find_column(new, table.columns)
        elif ask and new == old and not then.models_in:
            spare = _spare(record, table, (*now.columns, *names.values()))
            raise _ask(record, old, roles.get(old), spare, table)
    return {old: new for old, new in names.items() if new}


def _ask(record: Record, name: str, role: Any, spare: list[Profile], table: Table) -> InputError:
    is_decision = isinstance(record.policy, AsDecided) and name == record.policy.column
    if role == "predicted":
        any_number = record.policy.score.refers  # of classes
        fits = [seen.name for seen in spare if (seen.is_classes if any_number else seen.is_two_way)]
    elif role:
        fits = [s.name for s in spare if s.vector or (s.is_numeric and not s.is_two_way)]
    else:
        fits = [
            seen.name for seen in spare if (seen.is_classes if is_decision else seen.is_numeric)
        ]
    what = _ROLES.get(role, "the decision" if is_decision else "part of the costs")
    lacks = f"The file has no column “{name}”, which was {what}."
    if not fits:
        columns = listed([f"“{column}”" for column in table.columns[:20]])
        return InputError(f"{lacks} Check that this is the right file: it has {columns}.")
    question = f"{lacks} What is it called now?"
    if role:
        return Question(question, role, sorted(fits, key=lambda new: rank(new, role) is None))
    return Question(question, "renamed", [f"{name}={new}" for new in fits])


def ask_for_outcomes(
    record: Record, reading: Reading, table: Table, scores: Callable[[], Predictions]
) -> None:
    """Outcomes under another name must not be taken for outcomes that have not arrived."""
    scores, spare = cache(scores), _spare(record, table, reading.options.columns)
    fits = [seen.name for seen in spare if could_be_outcomes(record, table, seen, scores)]
    if reading.answer:  # then the outcomes are classes, of which there may be any number
        named = (seen.name for seen in spare if rank(seen.name, "actual") is not None)
        fits = list(dict.fromkeys([*named, *fits]))
    if fits:
        gone = f"The file has no column “{reading.options.actual}”, which held the outcomes."
        none = Remedy("If none does, check the scores alone", "no_outcomes")
        raise Question(Note(f"{gone} Does another hold them?", none), "actual", fits)

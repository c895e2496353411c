"""Reading a file the way that a decision record's own file was read."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from metrics_core.decision.check.gaps import read_unscored
from metrics_core.decision.check.waiting import PartlyKnown
from metrics_core.decision.record import Record
from metrics_core.decision.renamed import ask_for_outcomes, ask_for_roles, other_columns
from metrics_core.errors import InputError, Question
from metrics_core.ingest import LISTED, Reading, apply, load_or_ask, open_table
from metrics_core.ingest.conventions import words
from metrics_core.ingest.reading import Output
from metrics_core.ingest.table import Source, Table, has_column
from metrics_core.notes import Message, Note, Remedy, distinct
from metrics_core.options import OPTIONS, Options
from metrics_core.policy import AsDecided
from metrics_core.predictions import Origin, Predictions

_TODAY = ("today_column", "today_flagged")
_NOT_NEEDED = ("segment", "keep", "date", "group", "reverse", *_TODAY)
_WHEN = ("date", "day", "week", "month", "period", "time", "timestamp", "datetime", "created at")
_SECOND_FILE = Remedy("Give this period's", "labels"), Remedy("Or name their column", "actual")
_ELSEWHERE = (
    Remedy("If another holds the outcomes, name it", "actual"),
    Remedy("If a second file does, give it", "labels"),
)


def open_as_recorded(record: Record, source: Source, **given: Any) -> Table:
    """`given` is for `open_table`. Next month's workbook may well name its sheet otherwise."""
    recorded = {key: record.file.options.get(key) for key in ("sheet", "encoding")}
    try:
        return open_table(source, **(recorded | given))
    except InputError:
        if not any(recorded.values()):
            raise
        return open_table(source, **given)


def date_columns(record: Record, table: Table) -> tuple[list[str], str]:
    """The columns of dates, and the one that dates the cases if that is plain: a birth does not."""
    dates = [name for name in table.columns[:200] if table.profile(name).kind == "date"]
    own = [name for name in dates if name == record.file.columns.get("date")]
    return dates, next(iter([*own, *(name for name in dates if words(name) in _WHEN)]), "")


def read_as_recorded(
    record: Record,
    source: Source,
    *,
    no_outcomes: Any = False,
    renamed: Any = (),
    **given: Any,
) -> Predictions:
    """`given` holds keywords of `load`, for what has changed since: a column's name, say.

    A file whose outcomes are absent or all empty is read for its scores alone, as is any file with
    `no_outcomes`. `renamed` holds OLD=NEW for columns that the costs name.
    """
    opening = {key: given.pop(key) for key in ("sheet", "encoding") if key in given}
    table = open_as_recorded(record, source, **opening)
    options, notes = _recorded_options(record, table, given)
    if (second := given.get("labels")) is not None:  # opened once, since it may be read again
        second = given["labels"] = open_table(second)
    alone = "labels" not in given  # or else the second file may hold any of the columns
    if alone:
        ask_for_roles(record, table, options, given)
    names = other_columns(record, table, renamed, given) if alone or renamed else {}
    options["keep"] = [names.get(name, name) for name in record.agreed.columns] or None
    if isinstance(policy := record.policy, AsDecided):
        options["keep"] = [*(options["keep"] or ()), names.get(policy.column, policy.column)]
    origin = (
        None
        if {"score", "predicted", "score_is", "positive"} & set(given)
        else record.policy.score.origin
    )
    actual = given.get("actual") or options.get("actual", "")
    is_there = has_column(actual, table)
    everyone = None
    if no_outcomes or (alone and is_there and table.is_empty(actual)):
        rows = _scores_alone(record, table, options | given)
    elif is_there or not alone or "actual" in given:
        rows = _with_outcomes(record, table, options, given, origin)
        if rows.skipped and table.sha256 != record.file.sha256:
            usual = {"missing_amount": "median"}  # a case may get its amount with its outcome
            with suppress(InputError):
                everyone = _scores_alone(record, table, usual | options | given)
    elif table.sha256 == record.file.sha256:
        raise InputError("The record's outcomes came from a second file.", *_SECOND_FILE)
    else:
        bare = options | given | {"amount": "", "keep": None}  # so that this question comes first
        ask_for_outcomes(record, table, actual, given, partial(_scores_alone, record, table, bare))
        rows = _scores_alone(record, table, options | given)
        notes.append(
            Note("The record's outcomes came from a second file.", *_SECOND_FILE)
            if options.get("unlisted")
            else Note(f"The file has no column “{actual}”.", *_ELSEWHERE)
        )

    def aliased(read: Predictions) -> Predictions:
        aliases = {old: read.kept[new] for old, new in names.items() if new in read.kept}
        return replace(read, kept={**read.kept, **aliases}, notes=distinct(read.notes, notes))

    if table.sha256 == record.file.sha256 and rows.has_outcomes:
        return aliased(rows)
    unscored = read_unscored(table, rows, everyone, second if rows.has_outcomes else None)
    return PartlyKnown.of(aliased(rows), everyone and aliased(everyone), unscored)


def _with_outcomes(
    record: Record,
    table: Table,
    options: dict[str, Any],
    given: dict[str, Any],
    origin: Origin | None,
) -> Predictions:
    """The record's answer about a list of positives holds only if this period's is a list too."""

    def read(chosen: dict[str, Any]) -> Predictions:
        return load_or_ask(table, chosen | given, origin=origin)

    if options.get("actual") != LISTED or table.sha256 == record.file.sha256:
        return read(options)
    afresh = {k: v for k, v in options.items() if k not in ("actual", "positive", "unlisted")}
    try:
        return read(afresh)
    except Question as asked:
        if asked.option != "unlisted":
            raise
    return read(afresh | {"unlisted": options.get("unlisted")})


def _scores_alone(record: Record, table: Table, chosen: dict[str, Any]) -> Predictions:
    options, label = Options.of(chosen), record.file.positive
    (name, *_) = options.score or options.predicted or ()
    origin = replace(record.policy.score.origin or Origin(name), column=name)
    output = Output(name, "score" if options.score else "class", origin)
    return apply(Reading(options, (output,), (f"not {label}", label)), table, outcomes=False)


def _recorded_options(
    record: Record, table: Table, given: dict[str, Any]
) -> tuple[dict[str, Any], list[Message]]:
    """A later file needs only the columns that the rule and its costs rest on."""
    same, origin = table.sha256 == record.file.sha256, record.policy.score.origin
    stacked = same and "models_in" in record.file.options
    spare = (
        *_NOT_NEEDED,
        "sheet",
        "encoding",
        *["id", "labels_id"] * ("labels" not in given and not stacked),
    )
    options = {k: v for k, v in record.file.options.items() if k in OPTIONS and k not in spare}
    # In the record's own file the other columns count too: a gap in one left its row out.
    scores, classes = options.get("score") or [], options.get("predicted") or []
    needed = 0 if scores and not (origin and origin.predicted_column) else 1
    for key, names, first in (("score", scores, 1), ("predicted", classes, needed)):
        rest = [name for name in names[first:] if stacked or (same and has_column(name, table))]
        options[key] = [*names[:first], *rest]
    if same:  # today's decisions are part of what the record says, but only of its own file
        options |= {key: record.file.options.get(key) for key in _TODAY}
    if not (same or any(line.per_amount and not line.column for line in record.agreed.costs)):
        options["amount"] = ""
    if "score" in given or "predicted" in given:  # another column may be on another scale
        options |= {"score": None, "score_is": None}
    notes: list[Message] = [
        f"The file has no {role} column “{options.pop(role)}”, so none was used."
        for role in ("count", "weight")
        if role not in given and options.get(role) and not has_column(options[role], table)
    ]
    for role in ("date", "group"):
        name = record.file.options.get(role)
        if name == "" or has_column(name or "", table):
            options[role] = name
    options.setdefault("group", "")
    if options.get("repeats") and has_column(name := record.file.options.get("id", ""), table):
        options["id"] = name
    if not stacked:
        options.pop("models_in", None)
    if not same and "where" not in given and (where := options.get("where")):
        fits = [one for one in where if any(one.startswith(f"{n}=") for n in table.columns)]
        options["where"] = fits or None
        notes += [
            f"The file has no column for “{one}”, so that was not applied."
            for one in where
            if one not in fits
        ]
    return options, notes

"""Applying a decision record's reading to its own file, or to a later one."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from metrics_core.decision.check.gaps import read_unscored
from metrics_core.decision.check.waiting import PartlyKnown
from metrics_core.decision.record import Record
from metrics_core.decision.renamed import ask_for_outcomes, new_names
from metrics_core.errors import InputError, Question
from metrics_core.ingest import LISTED, apply, load, open_table, without_missing
from metrics_core.ingest.table import Source, Table, has_column
from metrics_core.notes import Note, Remedy
from metrics_core.options import unaliased
from metrics_core.policy import AsDecided
from metrics_core.predictions import Predictions
from metrics_core.reading import Reading

_TODAY = ("today_column", "today_flagged", "today_means")
# Giving one of these overrules how the record's model was read, so its column is read afresh.
_OF_THE_MODEL = {"score", "predicted", "score_is", "positive", "predicted_positive", "class_order"}
_SECOND_FILE = Note(
    "The record's outcomes came from a second file.",
    Remedy("Give this period's", "labels"),
    Remedy("Or name their column", "actual"),
)
_ELSEWHERE = (
    Remedy("If another holds the outcomes, name it", "actual"),
    Remedy("If a second file does, give it", "labels"),
)


def open_as_recorded(record: Record, source: Source, **given: Any) -> Table:
    """`given` is for `open_table`. Next month's workbook may well name its sheet otherwise."""
    options = record.file.reading.options
    recorded: dict[str, Any] = {"sheet": options.sheet, "encoding": options.encoding}
    try:
        return open_table(source, **(recorded | given))
    except InputError:
        if not any(recorded.values()):
            raise
        return open_table(source, **given)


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
    given = unaliased(given)
    opening = {key: given.pop(key) for key in ("sheet", "encoding") if key in given}
    table = open_as_recorded(record, source, **opening)
    table.keep_exact_at([*(record.policy.cuts or ()), record.agreed.threshold])
    own_file = table.sha256 == record.file.sha256
    seconds = {
        role: open_table(second)
        for role in ("labels", "rival")
        if (second := given.pop(role, None)) is not None
    }
    reading, notes = _needed(record, table, given, bool(seconds))
    names = new_names(record, reading, table, renamed, given, ask=not seconds)
    reading = reading.renamed(names).with_options(**given)
    actual = reading.options.actual or ""
    scores_alone = partial(apply, source=table, outcomes=False, examine=not own_file)

    everyone, is_there = None, has_column(actual, table)
    if no_outcomes or (is_there and "labels" not in seconds and table.is_empty(actual)):
        rows = scores_alone(reading)
    elif is_there or "labels" in seconds or "actual" in given:
        rows = _with_outcomes(reading, table, seconds, given, record)
        if rows.skipped and not own_file:
            gaps = reading.options.missing_amount or "median"  # it may come with the outcome
            with suppress(InputError):
                everyone = scores_alone(rows.settled_reading().with_options(missing_amount=gaps))
    elif own_file:
        raise InputError(_SECOND_FILE)
    else:
        bare = reading.with_options(amount="", keep=None)  # so that this question comes first
        ask_for_outcomes(record, reading, table, partial(scores_alone, bare))
        rows = scores_alone(reading)
        gone = Note(f"The file has no column “{actual}”.", *_ELSEWHERE)
        notes.append(_SECOND_FILE if reading.options.unlisted else gone)

    def under_old_names(read: Predictions) -> Predictions:
        aliases = {old: read.kept[new] for old, new in names.items() if new in read.kept}
        return replace(read, kept={**read.kept, **aliases}, notes=(*read.notes, *notes))

    if own_file and rows.has_outcomes:
        return under_old_names(rows)
    labels = seconds.get("labels") if rows.has_outcomes else None
    unscored = read_unscored(table, rows, everyone, labels)
    return PartlyKnown.of(under_old_names(rows), everyone and under_old_names(everyone), unscored)


def _with_outcomes(
    reading: Reading, table: Table, seconds: dict[str, Any], given: dict[str, Any], record: Record
) -> Predictions:
    options = reading.options.to_dict() | seconds
    own_file, was_list = (
        table.sha256 == record.file.sha256,
        record.file.reading.options.actual == LISTED,
    )
    # The record's answer about a list of positives holds only if this period's is a list too.
    if was_list and not own_file:
        options |= {"actual": None, "positive": None}
        unlisted = options.pop("unlisted", None)
        try:
            return load(table, **options | given)
        except Question as asked:
            if asked.option != "unlisted":
                raise
        return load(table, **options | {"unlisted": unlisted} | given)
    if "score" in given or ("predicted" in given and options["task"] != "automate"):
        options |= {"score": None, "score_is": None}
    if given.keys() & _OF_THE_MODEL:
        sizes: dict[str, Any] = {"count": "", "weight": ""}  # none, unless the record has them
        return load(table, **sizes | options | given)
    return apply(reading, table, **seconds, examine=not own_file)


def _needed(
    record: Record, table: Table, given: dict[str, Any], has_second: bool
) -> tuple[Reading, list[Note]]:
    """The part of the record's reading that this table is read with, and what it lacks of that."""
    reading, policy = record.file.reading, record.policy
    o, (main, *rivals) = reading.options, reading.outputs
    keep = [*record.agreed.columns, *([policy.column] if isinstance(policy, AsDecided) else [])]
    changes: dict[str, Any] = dict.fromkeys(("segment", "reverse", "sheet", "encoding"))
    changes["keep"] = keep or None
    if table.sha256 == record.file.sha256:
        # A gap in a rival's column left its row out, so the rivals are read too.
        rivals = [one for one in rivals if o.models_in or has_column(one.name, table)]
    else:
        # Production would not notice scores that leave 0 to 1, so they are judged as they stand.
        main, rivals = replace(main, is_share=False), []
        changes |= dict.fromkeys((*_TODAY, "models_in"))
        if not any(line.per_amount and not line.column for line in record.agreed.costs):
            changes["amount"] = ""
    if not (has_second or o.repeats or (o.models_in and "models_in" not in changes)):
        changes |= {"id": None, "labels_id": None}
    outputs = (main, *rivals)
    partner = main.origin and main.origin.predicted_column
    classes = [one.name for one in outputs if one.kind == "class"]
    changes["score"] = [one.name for one in outputs if one.kind == "score"]
    changes["predicted"] = [partner, *classes] if partner else classes
    if o.task == "automate":
        changes["score"] = [name for one in outputs for name in one.columns]
        # Before its outcomes arrive, a file need not have the model's answers either.
        needs_answers = has_second or "actual" in given or has_column(o.actual or "", table)
        changes["predicted"] = list(o.predicted or ()) if needs_answers else []
    if "today_column" not in changes and o.today_column in (o.predicted or ()):
        changes["predicted"].append(o.today_column)
    reading = replace(reading.with_options(**changes), outputs=outputs)

    optional = [role for role in ("count", "weight", "where", "date", "group") if role not in given]
    options, missing = without_missing(reading.options, table, optional)
    notes = [
        Note(f"The file has no column for “{name}”, so that was not applied.")
        if role == "where"
        else Note(f"The file has no {role} column “{name}”, so none was used.")
        for role, name in missing
        if role not in ("date", "group")  # another may be found, and the record allows for none
    ]
    return replace(reading, options=options), notes

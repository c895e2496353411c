"""Reading a file the way that a decision record's own file was read."""

from dataclasses import replace
from typing import Any

from metrics_core.errors import InputError, Question
from metrics_core.evaluation.record import Record
from metrics_core.ingest import load, open_table
from metrics_core.ingest.options import Options
from metrics_core.ingest.table import Source, Table, find_column
from metrics_core.ingest.unlisted import LISTED
from metrics_core.predictions import Origin, Predictions


def open_as_recorded(record: Record, source: Source, **given: Any) -> Table:
    """`given` is for `open_table`. Next month's workbook may well name its sheet otherwise."""
    recorded = {key: record.file["options"].get(key) for key in ("sheet", "encoding")}
    try:
        return open_table(source, **(recorded | given))
    except InputError:
        if not any(recorded.values()):
            raise
        return open_table(source, **given)


def read_as_recorded(record: Record, source: Source, **given: Any) -> Predictions:
    """`given` holds keywords of `load`, for what has changed since: a column's name, say."""
    opening = {key: given.pop(key) for key in ("sheet", "encoding") if key in given}
    table = open_as_recorded(record, source, **opening)
    options = _recorded_options(record, table, joined="labels" in given)
    if options.get("unlisted") and not {"labels", "actual"} & set(given):
        _refuse_without_list(table, options["actual"])
    lacking = [
        role
        for role in ("count", "weight")
        if role not in given and _lacks(table, options.get(role))
    ]
    notes = [f"The file has no {r} column “{options.pop(r)}”, so none was used." for r in lacking]
    renamed = "score" in given or "predicted" in given
    if renamed:  # another column may be on another scale
        for key in ("score", "score_is"):
            options.pop(key, None)
    if options.get("actual") == LISTED and table.sha256 != record.file["sha256"]:
        predictions = _after_a_list(table, options, given)
    else:
        predictions = load(table, **(options | given))
    if not (renamed or "score_is" in given):
        _refuse_other_scale(record.origin, predictions.model.origin)
    return replace(predictions, notes=(*predictions.notes, *notes))


def _after_a_list(table: Table, options: dict[str, Any], given: dict[str, Any]) -> Predictions:
    """The record's answer about a list of positives holds only if this period's is a list too."""
    afresh = {k: v for k, v in options.items() if k not in ("actual", "positive", "unlisted")}
    if given.get("labels") is not None:  # opened once, since it may be read twice
        given = given | {"labels": open_table(given["labels"])}
    try:
        return load(table, **(afresh | given))
    except Question as asked:
        if asked.option != "unlisted":
            raise
    return load(table, **(afresh | given), unlisted=options.get("unlisted"))


def _refuse_without_list(table: Table, actual: str) -> None:
    if _lacks(table, actual):
        raise InputError(
            "The record's outcomes came from a second file. Give this period's with --labels, or "
            "name a column of outcomes with --actual."
        )


def _lacks(table: Table, name: str | None) -> bool:
    try:
        return bool(name) and not find_column(name, table.columns)
    except InputError:
        return True


def _recorded_options(record: Record, table: Table, *, joined: bool) -> dict[str, Any]:
    """A later file needs only the columns that the rule and its costs rest on."""
    options = {k: v for k, v in record.file["options"].items() if k in Options.__dataclass_fields__}
    same, origin = table.sha256 == record.file["sha256"], record.origin
    for key in ("segment", "keep", "date", "reverse", *(() if joined else ("id",))):
        options.pop(key, None)
    # In the record's own file the other columns count too: a gap in one left its row out.
    scores, classes = options.get("score") or [], options.get("predicted") or []
    needed = 0 if scores and not (origin and origin.predicted_column) else 1
    for key, names, first in (("score", scores, 1), ("predicted", classes, needed)):
        rest = [name for name in names[first:] if same and not _lacks(table, name)]
        options[key] = [*names[:first], *rest]
    if not (same or any(line.per_amount for line in record.agreed.costs)):
        options["amount"] = ""
    # Production converts the score as the record says, whatever a later file looks like.
    if scores and origin and not (same or origin.predicted_column or origin.complement):
        options["score_is"] = "as-written" if origin.divisor == 1 else "percent"
    return options


def _refuse_other_scale(then: Origin | None, now: Origin | None) -> None:
    if then and now and (then.divisor, then.complement) != (now.divisor, now.complement):
        raise InputError(
            f"“{now.column}” is not on the scale that it had in the record's file, so the rule's "
            "threshold may not mean the same. If this file is right, name its score with --score."
        )

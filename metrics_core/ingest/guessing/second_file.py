"""A second file: its id, and whether it lists only the positives, such as the chargebacks."""

import numpy as np
import pyarrow.compute as pc

from metrics_core.errors import InputError, Question
from metrics_core.formats import count, counted
from metrics_core.ingest.cells.labels import by_meaning, leaning, parse_labels
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.conventions import rank, ranked, says, targets_named, words
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing import candidates
from metrics_core.ingest.guessing.class_columns import has_class_columns
from metrics_core.ingest.guessing.evidence import cross_table
from metrics_core.ingest.matching import LISTED, Match, keys_of
from metrics_core.ingest.table import Table, find_column
from metrics_core.notes import Remedy
from metrics_core.options import OPTIONS, Options

_LEAVE_OUT = Remedy("Or leave the others out", "unlisted", "leave-out")


def id_columns(table: Table, other: Table, o: Options, role: str) -> tuple[str, str]:
    """The id's name in each file. The heading of a bare list of ids does not matter."""
    theirs = {words(name): name for name in other.columns}
    own = o.id and find_column(o.id, table.columns)
    meant = o.labels_id and (role == "labels" or o.labels is None or words(o.labels_id) in theirs)
    named = find_column(o.labels_id, other.columns) if meant else None
    named = named or (other.columns[0] if len(other.columns) == 1 else None)
    if not own:
        shared = [name for name in table.columns if words(name) in theirs]
        likely = ranked(shared, "id") or [n for n in shared if named and theirs[words(n)] == named]
        likely = likely or ([] if shared and not named else ranked(table.columns, "id"))
        if len(likely) != 1:
            rest = [n for n in table.columns[: candidates.LOOKED_AT] if _could_be_id(table, n)]
            question = f"Which column of {quoted(table.name)} identifies a case in both files?"
            raise Question(question, "id", list(dict.fromkeys([*likely, *rest])) or table.columns)
        own = likely[0]
    if named or words(own) in theirs:
        return own, named or theirs[words(own)]
    ids = keys_of(table.read({own: "text"}).cells[own])
    likely = [name for name in other.columns[: candidates.LOOKED_AT] if _could_be_id(other, name)]
    if not likely:
        cause = f"No column of {quoted(other.name)} holds the values of {quoted(own)}."
        raise InputError(cause, Remedy("Name another id", "id"))
    found = [n for n in likely if pc.any(pc.is_in(keys_of(other.profile(n).cells), ids)).as_py()]
    question = f"Which column of {quoted(other.name)} is {quoted(own)}?"
    raise Question(question, "labels_id", found or likely)


def _could_be_id(table: Table, name: str) -> bool:
    seen = table.profile(name)
    return not seen.is_fractional and 2 * seen.variety > len(seen.cells)


def outcome_of(frame: Frame, match: Match) -> str | None:
    """The outcome where the way that the file lists cases settles it, and otherwise None."""
    o, other, unmatched = frame.options, quoted(match.part.table.name), int(match.unmatched.sum())
    actual = LISTED if o.actual == "" or (o.actual is None and not match.names) else o.actual
    plain, negative = _plain_outcome(frame, match), o.unlisted == "negative"
    if o.unlisted is None and unmatched and _predicts_two_classes(frame, match):
        if _may_be_a_list(frame, match, actual or plain):
            raise Question(
                f"{other} lists {count(match.matched)} of the {count(match.matched + unmatched)} "
                "cases, and may hold only the positives. Are the cases that it lists positive and "
                "all the others negative, or are the others' outcomes unknown, so that they should "
                "be left out?",
                "unlisted",
                list(OPTIONS["unlisted"].choices),
            )
        if unmatched > match.matched:
            others = Remedy("If the others are negative, say so", "unlisted", "negative")
            frame.note(f"{other} lists fewer than half of the cases.", others)
    if negative and o.task not in (None, "binary"):
        cause = "Cases can be taken as negative only where there are two classes."
        raise InputError(cause, Remedy("Say that there are", "task", "binary"), _LEAVE_OUT)
    if negative and not (actual := actual or plain):
        # Two-way columns, where the file has nothing else or is long for a list of positives.
        doubtful = [name for name in _varied(frame, match) if frame.profile(name).is_two_way]
        if doubtful and (len(match.names) == 1 or match.matched >= unmatched):
            raise Question(
                f"Does a column of {other} say what happened, or is every case that is "
                f"{quoted(LISTED)} there positive?",
                "actual",
                [*doubtful, LISTED],
            )
        actual = LISTED
    if negative and actual not in (*match.names, LISTED):
        raise InputError(
            f"{quoted(actual)} is not a column of {other}, so the cases that it does not list "
            "cannot be taken as negative.",
            Remedy("Choose another outcome", "actual"),
            _LEAVE_OUT,
        )
    if actual == LISTED and plain and plain != LISTED and _has_both(frame, plain):
        frame.note(
            f"Every case in {other} was taken as positive, whatever {quoted(plain)} says.",
            Remedy("If that column is the outcome, name it", "actual"),
            warn=True,
        )
    return actual


def _rank(frame: Frame, name: str) -> int | None:
    own = frame.columns.places[name].name
    return 0 if words(own) in targets_named(frame.table.columns)[0] else rank(own, "actual")


def _has_both(frame: Frame, name: str) -> bool:
    """Whether the labels themselves say that some cases are positive and some are not."""
    seen = frame.profile(name)
    if not 2 <= seen.distinct <= 5 or seen.kind == "date":
        return False
    if len(labels := seen.labels.names) == 2 and not seen.is_numeric:
        return by_meaning(*labels) is not None
    sides = [leaning(label) for label in labels]
    return min(sides) < 0 < max(sides) or set(seen.labels.keys) == {"1", "2"}


def _plain_outcome(frame: Frame, match: Match) -> str | None:
    """The column that is plainly an outcome, and not a detail such as a reason or a date."""
    for name in sorted(match.names[: candidates.LOOKED_AT], key=lambda n: _rank(frame, n) or 0):
        seen, named = frame.profile(name), _rank(frame, name) is not None
        if named and seen.distinct == 1 and leaning(seen.labels.names[0]):
            return name
        if (named or (len(match.names) == 1 and not says(name, "detail"))) and _has_both(
            frame, name
        ):
            return name
    return None


def _varied(frame: Frame, match: Match) -> list[str]:
    names = candidates.unnamed(frame, match.names)
    return [name for name in names if not says(name, "detail") and frame.profile(name).distinct > 1]


def _may_be_a_list(frame: Frame, match: Match, actual: str | None) -> bool:
    if actual:
        if actual not in match.names or frame.profile(actual).distinct != 1:
            return actual == LISTED and actual not in match.names
        labels = parse_labels(match.whole(actual)).names  # the sample can miss a rare class
        return len(labels) == 1 and leaning(labels[0]) >= 0
    varied = _varied(frame, match)
    if match.matched >= match.unmatched.sum():
        return not any(frame.profile(n).is_two_way or _rank(frame, n) is not None for n in varied)
    return not any(_rank(frame, name) in (0, 1) for name in varied)


def _predicts_two_classes(frame: Frame, match: Match) -> bool:
    if (o := frame.options).task:
        return o.task == "binary"
    if any(has_class_columns(frame, name) for name in match.names[:50]):
        return False
    said = o.predicted or (
        [] if o.score else candidates.named_predictions(frame, frame.table.columns)
    )
    return not said or any(p.is_two_way or p.is_share for p in map(frame.profile, said[:20]))


def doubt_rival(frame: Frame, actual: str) -> None:
    """A rival's file with other outcomes was scored on other cases, whatever its ids say."""
    columns, part = frame.columns, frame.columns.joined.get("rival")
    for name, place in columns.places.items():
        if name == actual or (place.part, place.name) != (part, columns.places[actual].name):
            continue
        if frame.options.task == "regression":
            own, theirs = (frame.in_use(columns.numbers(n).values) for n in (actual, name))
            differ = int((np.abs(own - theirs) > 0.05 * own.std()).sum())  # more than rounding
        else:  # the two may spell their classes differently
            said = columns.labels(name)
            pairs = cross_table(columns.labels(actual), said, frame.used & (said.codes >= 0))
            differ = int(pairs.sum() - pairs.max(axis=1, initial=0).sum())
        if differ:
            frame.note(
                f"The two files disagree on {quoted(actual)} in {counted(differ, 'row', 'rows')}, "
                "so their ids may not mean the same cases. Both models are judged by the first "
                "file's outcomes.",
                Remedy("Check the column that identifies a case", "id"),
                warn=True,
            )

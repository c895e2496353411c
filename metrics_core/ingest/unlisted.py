"""An outcomes file that lists only the positives, such as the chargebacks or the churners."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.errors import InputError, Question
from metrics_core.formats import count, counted
from metrics_core.ingest import conventions, roles
from metrics_core.ingest.actual import has_class_columns
from metrics_core.ingest.cells.labels import by_meaning, leaning, parse_labels
from metrics_core.ingest.cells.text import as_text, mask, quoted, some
from metrics_core.ingest.files.reader import Held
from metrics_core.ingest.frame import Frame, Place
from metrics_core.ingest.joining import Match, join
from metrics_core.ingest.options import CHOICES
from metrics_core.ingest.positive import with_other_class
from metrics_core.ingest.table import Table, find_column

LISTED = "listed"  # the outcome, where being in the file is all that says what happened


def join_outcomes(frame: Frame, match: Match) -> list[str]:
    """Add an outcomes file to the frame. Gives the columns that may say what happened."""
    o, other = frame.options, match.other
    frame.places |= match.places
    actual, names = _given(frame, match), list(match.places)
    if o.unlisted is None and match.unmatched.any() and _may_be_a_list(frame, match, actual):
        raise Question(
            f"{quoted(other.name)} lists {count(match.matched)} of the "
            f"{count(match.matched + int(match.unmatched.sum()))} cases, and may hold only the "
            "positives. Are the cases that it lists positive and all the others negative, or are "
            "the others' outcomes unknown, so that they should be left out?",
            "unlisted",
            CHOICES["unlisted"],
        )
    negative = o.unlisted == "negative"
    if negative and o.task not in (None, "binary"):
        raise InputError(
            "Cases can be taken as negative only where there are two classes. Choose binary with "
            "--task, or change --unlisted."
        )
    if negative and actual is None:
        actual = _outcome_column(frame, match)
        if actual is None and (doubtful := _may_be_outcomes(frame, match)):
            raise Question(
                f"Does a column of {quoted(other.name)} say what happened, or is every case that "
                f"is {quoted(LISTED)} there positive?",
                "actual",
                [*doubtful, LISTED],
            )
    if negative and actual and actual not in names:
        raise InputError(
            f"{quoted(actual)} is not a column of {quoted(other.name)}, so the cases that it does "
            "not list cannot be taken as negative. Change --actual or --unlisted."
        )
    if actual or (actual is None and names and not negative):
        if match.has_repeats and actual in names and _has_one_label(match, actual):
            match, names = _each_once(frame, match, actual), [actual]
        join(frame, match, keep_unmatched=negative)
        if actual and negative:
            _fill_in(frame, match, actual)
        elif o.unlisted is None and match.unmatched.sum() > match.matched:
            _point_at_option(frame, match)
        return names
    return [_by_listing(frame, match, negative)]


def _point_at_option(frame: Frame, match: Match) -> None:
    if _predicts_two_classes(frame, match):
        frame.note(
            f"If the cases that {quoted(match.other.name)} does not list are negative, say so "
            "with --unlisted."
        )


def _given(frame: Frame, match: Match) -> str | None:
    """The outcome that was named, where "" means that being listed is the outcome."""
    name = frame.options.actual
    if not name:
        return name
    own = {place.name: added for added, place in match.places.items()}
    if name == LISTED and name not in own:
        return ""
    name = find_column(name, frame.columns)
    return own.get(name, name)


def _is_named(frame: Frame, name: str) -> bool:
    own = frame.places[name].name
    claimed = conventions.words(own) in conventions.targets_named(frame.table.columns)
    return claimed or conventions.rank(own, "actual") is not None


def _has_both(frame: Frame, name: str) -> bool:
    """Whether the labels themselves say that some cases are positive and some are not."""
    seen = frame.profile(name)
    if not 2 <= seen.distinct <= 5 or seen.kind == "date":
        return False
    labels = seen.labels.names
    if len(labels) == 2 and not seen.is_numeric:
        return by_meaning(*labels) is not None
    sides = [leaning(label) for label in labels]
    return min(sides) < 0 < max(sides) or set(seen.labels.keys) == {"1", "2"}


def _outcome_column(frame: Frame, match: Match) -> str | None:
    """One that is plainly the outcome. A list has details too: a reason, a date, won or lost."""
    names = list(match.places)[: roles.UNNAMED_LOOKED_AT]
    for name in sorted(names, key=lambda n: conventions.rank(match.places[n].name, "actual") or 0):
        seen, named = frame.profile(name), _is_named(frame, name)
        if named and seen.distinct == 1 and leaning(seen.labels.names[0]):
            return name
        lone = len(names) == 1 and not conventions.says_detail(name)
        if (named or lone) and _has_both(frame, name):
            return name
    return None


def _may_be_outcomes(frame: Frame, match: Match) -> list[str]:
    """Two-way columns, where the file has nothing else or is long for a list of positives."""
    if len(match.places) > 1 and match.matched < match.unmatched.sum():
        return []
    names = [n for n in roles.unnamed(list(match.places)) if not conventions.says_detail(n)]
    return [n for n in names if frame.profile(n).is_two_way and frame.profile(n).distinct > 1]


def _has_one_label(match: Match, name: str) -> bool:
    labels = parse_labels(match.column(name))
    return len(labels.names) == 1 and bool((labels.codes >= 0).all())


def _each_once(frame: Frame, match: Match, *kept: str) -> Match:
    """Listed twice is still listed. The rows' details may differ, so those are let go."""
    frame.note(f"{quoted(match.other.name)} lists some cases more than once; each counts once.")
    for name in match.places.keys() - kept:
        frame.places.pop(name, None)
    return replace(match, places={name: match.places[name] for name in kept}, has_repeats=False)


def _may_be_a_list(frame: Frame, match: Match, actual: str | None) -> bool:
    if not _predicts_two_classes(frame, match):
        return False
    if actual == "":
        return True
    if actual := actual or _outcome_column(frame, match):
        if actual not in match.places or frame.profile(actual).distinct != 1:
            return False
        labels = parse_labels(match.column(actual)).names  # the sample can miss a rare class
        return len(labels) == 1 and leaning(labels[0]) >= 0
    names = [n for n in roles.unnamed(list(match.places)) if not conventions.says_detail(n)]
    varied = [name for name in names if frame.profile(name).distinct > 1]
    if match.matched >= match.unmatched.sum():
        return not any(frame.profile(n).is_two_way or _is_named(frame, n) for n in varied)
    return not any(conventions.rank(match.places[n].name, "actual") in (0, 1) for n in varied)


def _predicts_two_classes(frame: Frame, match: Match) -> bool:
    o, columns = frame.options, frame.table.columns
    if o.task:
        return o.task == "binary"
    if any(has_class_columns(frame, name) for name in list(match.places)[:50]):
        return False
    said = [find_column(name, frame.columns) for name in o.predicted or () if name in columns]
    said = said or ([] if o.score else roles.named_predictions(frame, columns))
    return not said or any(p.is_two_way or p.is_share for p in map(frame.profile, said[:20]))


def _by_listing(frame: Frame, match: Match, negative: bool) -> str:
    plain = _outcome_column(frame, match)
    for name in match.places:
        del frame.places[name]
    if match.has_repeats:
        match = _each_once(frame, match)
    join(frame, match, keep_unmatched=negative)
    if plain and plain in match.places and _has_both(frame, plain):
        frame.note(
            f"Every case in {quoted(match.other.name)} was taken as positive, whatever "
            f"{quoted(plain)} says. If that column is the outcome, name it with --actual.",
            warn=True,
        )
    codes = mask(match.rows.is_valid()).astype(np.int32)
    _put(frame, LISTED, pa.DictionaryArray.from_arrays(codes, ["no", "yes"]))
    others = f"the other {count(int(match.unmatched.sum()))} as negative ('no')"
    frame.note(
        f"Took the {counted(match.matched, 'case', 'cases')} in {quoted(match.other.name)} as "
        f"positive ('yes'){f' and {others}' * negative}."
    )
    return LISTED


def _fill_in(frame: Frame, match: Match, actual: str) -> None:
    """Give the unlisted cases the negative label of the file's own outcome column."""
    cells, given = match.column(actual), frame.options.positive
    labels = parse_labels(cells)
    if len(labels.names) == 1:
        labels = with_other_class(labels, given, [])
    positive = None
    if len(labels.names) == 2:
        positive = by_meaning(*labels.names) if given is None else labels.find(given)
    if positive is None:
        raise _unclear(actual, labels.names)
    label = labels.spellings[1 - positive][0]
    _put(frame, actual, pc.if_else(match.rows.is_null(), label, as_text(cells.take(match.rows))))
    frame.options = replace(frame.options, positive=labels.names[positive])
    frame.note(
        f"Took the {counted(int(match.unmatched.sum()), 'case', 'cases')} that "
        f"{quoted(match.other.name)} does not list as negative ({quoted(label)})."
    )


def _unclear(actual: str, labels: Sequence[str]) -> InputError:
    if len(labels) == 2:
        return Question(f"Which class of {quoted(actual)} is positive?", "positive", labels)
    return InputError(
        f"{quoted(actual)} has {some(list(labels)) or 'no labels'}, so it is unclear which label "
        f"the unlisted cases should get. If every listed case is positive, name '{LISTED}' with "
        "--actual."
    )


def _put(frame: Frame, name: str, cells: pa.Array) -> None:
    frame.places[name] = Place(Table(Held({name: cells}), frame.table.name, ""), name)
    frame.options = replace(frame.options, actual=name)

"""The columns that show rows to be dependent: a date, and an id that several cases share."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metrics_core.errors import InputError, Question
from metrics_core.formats import counted
from metrics_core.ingest.applying.kept import has_many_strays
from metrics_core.ingest.cells.dates import parse_dates
from metrics_core.ingest.cells.text import as_text, quoted
from metrics_core.ingest.conventions import rank, says, words
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing import repeats
from metrics_core.ingest.guessing.candidates import LOOKED_AT
from metrics_core.ingest.guessing.evidence import BEYOND_CHANCE, link
from metrics_core.ingest.guessing.repeats import Codes
from metrics_core.notes import Note, Remedy
from metrics_core.options import OPTIONS
from metrics_core.reading import Output

_FEWEST_GROUPS = 10  # an id with fewer values names a segment, such as a region
_MOST_IDS = 3


def _spare(frame: Frame) -> list[str]:
    o, columns = frame.options, frame.columns
    taken = {o.actual, o.amount, o.count, o.weight, o.today_column, o.models_in}
    taken |= {*(o.score or ()), *(o.predicted or ())}
    own = (name for name, place in columns.places.items() if place.part is columns.main)
    return [name for name in own if name not in taken][:LOOKED_AT]


def likely_date(frame: Frame) -> str | None:
    """The column that says when each case arose, judged by its name and its sample."""

    def holds_dates(name: str, with_gaps: bool) -> bool:
        seen = frame.profile(name)
        if seen.kind != "date" and not (seen.kind == "number" and says(name, "case date")):
            return False
        try:
            dates = parse_dates(seen.cells, name, frame.options.date_order).values
        except Question:  # about the order of day and month, which the whole column may settle
            return seen.variety > 1
        dated = dates.notna().to_numpy()
        if dates.dt.normalize().nunique() < 2:
            return False
        if with_gaps:
            return bool(dated.mean() > 0.5) and _gaps_are_even(frame, dated)
        return bool(dated.mean() > 0.9)

    names = [name for name in _spare(frame) if not says(name, "other date")]
    names = [name for name in names if name not in (frame.options.segment or ())]
    names.sort(key=lambda name: not says(name, "case date"))
    found = (name for with_gaps in (False, True) for name in names if holds_dates(name, with_gaps))
    return next(found, None)


def _gaps_are_even(frame: Frame, dated: NDArray[np.bool_]) -> bool:
    """Whether rows with and without a date have the same outcomes.

    If not, the date belongs to the outcome, as a payment's or a chargeback's does.
    """
    if not (actual := frame.options.actual):
        return False
    outcomes = pd.factorize(as_text(frame.profile(actual).cells).to_pandas())[0]
    if len(outcomes) != len(dated):  # they are in a second file
        return False
    is_commonest = outcomes == pd.Series(outcomes).mode()[0]
    return abs(link(dated.astype(float), is_commonest.astype(float))) < BEYOND_CHANCE


def settle_date(frame: Frame) -> None:
    if frame.options.date is not None or not (name := likely_date(frame)):
        return
    unread = frame.columns.dates(name, frame.options.date_order).unread & frame.used
    if has_many_strays(unread, frame):
        rows = frame.columns.where(np.flatnonzero(unread))
        raise Question(
            f"{quoted(name)} looks like the date of each case, but has something else at {rows}. "
            "To use it, correct or empty those cells. Without it, the intervals may be too narrow. "
            "Is it needed?",
            "date",
            [""],
        )
    frame.settle(date=name)
    another = Remedy("Change or clear that", "date")
    frame.note(f"Took {quoted(name)} to be the date of each case.", another)


def likely_ids(frame: Frame) -> list[str]:
    """The ids that may repeat. A long file is read only for those that are likely to."""
    o, spare = frame.options, _spare(frame)
    names = [n for n in spare if rank(n, "id") is not None or says(n, "member")]
    names = [n for n in names if not (says(n, "model") or says(n, "fold") or n == o.date)]
    names.sort(key=lambda name: not says(name, "member"))
    if not any(says(name, "key") or says(name, "member") for name in names):
        names += [n for n in spare if n not in names and repeats.acts_as_id(frame, n)][:1]

    def may_repeat(name: str) -> bool:
        seen = frame.profile(name)
        short = len(seen.cells) < 1000 or frame.columns.size <= repeats.SMALL
        return short or says(name, "member") or seen.variety < len(seen.cells)

    found = [name for name in names if not frame.profile(name).is_fractional and may_repeat(name)]
    return list(dict.fromkeys(filter(None, [o.id, *found[:_MOST_IDS]])))


def _numbered_periods(frame: Frame) -> dict[str, Codes]:
    """Columns such as a week's number. The cases of one period are alike, as on one date."""
    if frame.options.date is not None:
        return {}
    names = [
        n for n in _spare(frame) if says(n, "case date") and not frame.profile(n).is_fractional
    ]
    if frame.options.task != "regression":  # beside a class, `time` or `period` may be a duration
        names = [name for name in names if words(name).endswith(("day", "week"))]
    keys = {name: frame.in_use(frame.columns.keys(name).codes) for name in names[:_MOST_IDS]}
    return {
        n: key for n, key in keys.items() if _FEWEST_GROUPS <= len(np.unique(key)) <= len(key) / 2
    }


def settle_group(frame: Frame, main: Output) -> None:
    """Raises a question for an id whose rows may be one case, entered again."""
    o = frame.options
    if o.group is not None and not o.repeats:
        return
    keys = {name: frame.in_use(frame.columns.keys(name).codes) for name in likely_ids(frame)}
    repeated = {name: key for name, key in keys.items() if _has_repeats(frame, name, key)}
    periods = _numbered_periods(frame)
    if not (repeated or periods):
        return
    outcome = repeats.outcome_codes(frame)
    numbered = any(
        says(name, "key") and name not in repeated and _is_unique(keys[name]) for name in keys
    )
    doubtful = [
        name
        for name, key in repeated.items()
        if (name == o.id or not numbered) and _may_be_copies(frame, name, key, outcome, main)
    ]
    if doubtful:
        name = max(doubtful, key=lambda name: (name == o.id, keys[name].max()))
        if o.repeats == "same-case":
            frame.settle(id=name)
            del repeated[name]
        elif not o.repeats and o.all_rows_of != frame.table.sha256:
            raise _ask(name, keys[name])
    # A saved index starts again in each part of a file that was put together from several.
    shared = [name for name in repeated if name in doubtful or not says(name, "row")]
    shared, keys = [*shared, *periods], keys | periods
    if shared and o.group is None:
        values = outcome
        if o.task == "regression":  # it is the errors that must be alike, and not the sizes
            actual, forecast = (
                frame.columns.numbers(n).values for n in (o.actual or "", main.name)
            )
            values = frame.in_use(forecast - actual)
        name = max(shared, key=lambda name: _design_effect(keys[name], values))
        frame.settle(group=name)
        frame.note(
            f"Took the rows with one {quoted(name)} to belong together, so they do not count as "
            "independent cases in the intervals.",
            Remedy("Change or clear that", "group"),
        )


def _is_unique(key: Codes) -> bool:
    return bool(key.min() >= 0 and np.bincount(key).max() == 1)


def _has_repeats(frame: Frame, name: str, key: Codes) -> bool:
    sizes = np.bincount(key[key >= 0], minlength=1)
    if sizes.max() < 2:
        return False
    values = np.count_nonzero(sizes)
    if name == frame.options.id or values >= max(2, len(key) / 10):
        return True
    first = as_text(frame.profile(name).cells[:1])[0].as_py()
    # tidymodels' `id` is the fold.
    return bool(values >= _FEWEST_GROUPS) and not says(first, "fold")


def _may_be_copies(frame: Frame, name: str, key: Codes, outcome: Codes, main: Output) -> bool:
    """Whether an id always keeps its outcome, and no date tells its rows apart."""
    known = key >= 0
    key, outcome = pd.factorize(key[known])[0], outcome[known]
    if main.kind in ("score", "number") and not frame.profile(main.name).vector:
        scores = frame.in_use(frame.columns.numbers(main.name).values)[known]
        if not any(repeats.changes(key, values)[1] for values in (outcome, scores)):
            return True  # whatever its date: `inference_time` differs between copies
    if times := repeats.time_columns(frame, _spare(frame)):
        moments = (repeats.codes_in_use(frame, time)[known] for time in times)
        key = repeats.joint(key, *moments)
    again, differ = repeats.changes(key, outcome)
    names_a_case = name == frame.options.id or words(name) in ("id", "case id", "uuid")
    return repeats.same_cases(key, outcome) or (names_a_case and again > 0 and differ == 0)


def _design_effect(key: Codes, outcome: Codes) -> float:
    """The cluster-robust variance of the mean outcome, up to a factor that all keys share."""
    centred, known = outcome - outcome.mean(), key >= 0
    totals = np.bincount(key[known], centred[known])
    return float((totals**2).sum() + (centred[~known] ** 2).sum())


def _ask(name: str, key: Codes) -> InputError:
    again = np.count_nonzero(key >= 0) - np.count_nonzero(np.bincount(key[key >= 0]))
    question = Note(
        f"An earlier row's {quoted(name)} is repeated in {counted(int(again), 'row', 'rows')}, "
        "with the same outcome. Is that the same case again, or several cases of one customer or "
        "patient?",
        Remedy("If they are several, you can also name the column", "group", name),
        code="repeated_ids",
    )
    return Question(question, "repeats", list(OPTIONS["repeats"].choices))

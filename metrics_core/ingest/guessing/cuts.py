"""The threshold that a column of predicted classes shows to be in use."""

from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np
from numpy.typing import NDArray

from metrics_core.formats import plain
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.frame import Frame
from metrics_core.notes import Remedy
from metrics_core.predictions import Floats
from metrics_core.reading import Origin, Output

_WIDE = Context(prec=700)
_BESIDE_CUT = 20  # the rows on each side that show how sharp a cut is


def gap(scores: Floats, flags: NDArray[np.int32]) -> tuple[float, float]:
    """The highest score that was passed and the lowest that was flagged."""
    passed = scores.max(where=flags == 0, initial=-np.inf)
    return float(passed), float(scores.min(where=flags == 1, initial=np.inf))


def separates(scores: Floats, flags: NDArray[np.int32]) -> bool:
    """Whether one cut gives these flags. Rounded scores may tie at the cut itself."""
    passed, flagged = gap(scores, flags)
    return passed < flagged or (passed == flagged and scores.min() < scores.max())


def roundest(above: float, up_to: float) -> float:
    """The shortest decimal in (above, up_to], and of those the nearest to the middle."""
    if above >= up_to:
        return up_to
    if above < 0 <= up_to:
        return 0.0
    low, high = Decimal(repr(above)), Decimal(repr(up_to))
    exponent = max(low.adjusted(), high.adjusted())
    while True:
        for step in (Decimal(1).scaleb(exponent), Decimal(5).scaleb(exponent - 1)):
            first, last = (
                int(_WIDE.divide(end, step).to_integral_value(ROUND_FLOOR)) for end in (low, high)
            )
            if first < last:
                return float((first + 1 + last) // 2 * step)
        exponent -= 1


def closest(scores: Floats, flags: NDArray[np.int32]) -> tuple[float, int]:
    """The roundest of the cuts that come closest to these flags, and the rows it gets wrong."""
    passed, flagged = np.sort(scores[flags == 0]), np.sort(scores[flags == 1])

    def wrong(cut: Floats | float) -> NDArray[np.intp]:
        return np.asarray(
            np.searchsorted(flagged, cut) + len(passed) - np.searchsorted(passed, cut)
        )

    misses = wrong(flagged)
    options = []
    for top in np.unique(flagged[misses == misses.min()])[:20]:
        below = [side[at - 1] for side in (passed, flagged) if (at := np.searchsorted(side, top))]
        options.append(roundest(float(max(below, default=top)), float(top)))
    return min(options, key=lambda cut: len(repr(cut))), int(misses.min())


def nearly(wrong: int, flags: NDArray[np.int32]) -> bool:
    """Whether a cut that gets so many rows wrong still explains the flags."""
    sizes = np.bincount(flags[flags >= 0])
    return bool(wrong <= min(0.05 * sizes.sum(), 0.25 * sizes.min()))


def is_overridden_cut(scores: Floats, flags: NDArray[np.int32]) -> bool:
    """Whether the flags are a cut with a few exceptions, as decisions are and outcomes are not.

    Real outcomes are mixed where a cut passes through a crowd of scores. These switch at once.
    """
    cut, wrong = closest(scores, flags)
    order = np.argsort(scores, kind="stable")
    scores, flags = scores[order], flags[order]
    at = int(np.searchsorted(scores, cut))
    if min(at, len(scores) - at) < 2 * _BESIDE_CUT or not nearly(wrong, flags):
        return False
    near, passed, flagged = (
        slice(middle - _BESIDE_CUT, middle + _BESIDE_CUT)
        for middle in (at, at // 2, (at + len(scores)) // 2)
    )
    # A very good model leaves few scores between the classes, so its cut is sharp too.
    is_crowded = np.ptp(scores[near]) <= 2 * max(np.ptp(scores[passed]), np.ptp(scores[flagged]))
    is_crowded &= np.ptp(scores[near]) < 0.5 * min(cut - scores[0], scores[-1] - cut)
    return bool(is_crowded and np.mean((scores[near] >= cut) != flags[near]) <= 0.05)


def falls_with(scores: Floats, flags: NDArray[np.int32]) -> bool:
    """Whether the flags are a cut that takes the low scores, but for a few rows."""
    step = len(scores) // 20_000 + 1
    scores, flags = scores[::step], flags[::step]
    if not ((flags == 0).any() and (flags == 1).any()) or separates(scores, flags):
        return False
    return nearly(closest(-scores, flags)[1], flags)


def settle_today(
    frame: Frame,
    model: Output,
    values: Floats,
    said: Origin,
    flags: NDArray[np.int32],
    classes: int,
) -> float | None:
    """The cut that gives the predicted class exactly, unless it is 0.5.

    Where no cut does, today's decisions are that column as it stands.
    """
    sign = -1 if frame.options.lower_is_positive else 1
    scores = values if sign == 1 else -values
    shares = bool(values.min() >= 0 and values.max() <= 1)
    passed, flagged = gap(scores, flags)
    if shares and passed < sign * 0.5 <= flagged:
        return None
    score, column = quoted(model.name), quoted(said.column)
    if passed < flagged and np.isfinite([passed, flagged]).all():
        cut = sign * roundest(passed, flagged) + 0.0
        why = " (it passes scores of exactly 0.5)" if shares and passed == sign * 0.5 else ""
        frame.note(
            f"{column} shows that {score} is cut at {plain(cut)}{why}, so that is today's "
            "threshold.",
            Remedy("Give another", "threshold"),
            code="cut_found",
        )
        return cut
    if falls_with(scores, flags):
        frame.note(
            f"{column} gives the positive class where {score} is {'low' if sign == 1 else 'high'}.",
            Remedy("Check the positive class", "positive"),
            Remedy("Check the direction", "lower_is_positive"),
            warn=True,
        )
    if classes == 2 and frame.options.today_column is None:
        frame.settle(today_column=said.column, today_flagged=said.positive_spellings[0])
        frame.note(
            f"{column} is not exactly a cut of {score}, so today's decisions are that column as "
            "it stands.",
            Remedy("To measure against a threshold, give it", "threshold"),
            code="cut_unknown",
        )
    return None

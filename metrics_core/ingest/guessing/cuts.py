"""The threshold that a column of predicted classes shows to be in use."""

from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np
from numpy.typing import NDArray

from metrics_core.formats import counted, plain
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.reading import Output
from metrics_core.notes import Remedy
from metrics_core.predictions import Floats

_WIDE = Context(prec=700)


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


def find_cut(
    frame: Frame,
    model: Output,
    values: Floats,
    predicted: str,
    flags: NDArray[np.int32],
    classes: int,
) -> float | None:
    """None where the predicted class agrees with a cut at 0.5, or where no cut explains it."""
    sign, note = -1 if frame.options.lower_is_positive else 1, frame.note
    scores = values if sign == 1 else -values
    shares = bool(values.min() >= 0 and values.max() <= 1)
    passed, flagged = gap(scores, flags)
    half = sign * 0.5
    if shares and (passed < half <= flagged or passed == flagged == half):
        return None
    score, said = quoted(model.name), quoted(predicted)
    assumed = " Today's threshold is assumed to be 0.5." * shares
    real = [Remedy("Give the real one", "threshold")] * shares
    another = Remedy("Give another", "threshold")
    if not np.isfinite([passed, flagged]).all():
        note(
            f"{said} flags all the cases or none, so it does not show where {score} is "
            f"cut.{assumed}",
            *real,
            code="cut_unknown",
        )
    elif separates(scores, flags):
        cut = sign * roundest(passed, flagged) + 0.0
        why = " (it passes scores of exactly 0.5)" * (shares and passed == half)
        note(
            f"{said} shows that {score} is cut at {plain(cut)}{why}, so that is today's threshold.",
            another,
            code="cut_found",
        )
        return cut
    elif separates(-scores, flags):
        note(
            f"{said} gives the positive class where {score} is {'low' if sign == 1 else 'high'}.",
            Remedy("Check the positive class", "positive"),
            Remedy("Check the direction", "lower_is_positive"),
            warn=True,
        )
    elif classes == 2:
        cut, wrong = closest(scores, flags)
        if nearly(wrong, flags):
            cut = sign * cut + 0.0
            note(
                f"{said} follows a cut of {score} at {plain(cut)} in all but "
                f"{counted(wrong, 'row', 'rows')}, so that is today's threshold. The results "
                "follow the cut in every row.",
                another,
                code="cut_found",
            )
            return None if shares and cut == 0.5 else cut
        note(
            f"No single cut of {score} gives {said}, so the results follow the score and not "
            f"that column.{assumed}",
            *real,
            code="cut_unknown",
        )
    return None

"""The areas under the two curves, from the corners alone.

They are summed in blocks that stay in the processor's cache.
"""

from collections.abc import Iterator

from metrics_core.analysis.ranking.merged import Merged
from metrics_core.predictions import Floats

_BLOCK = 1 << 14


def _blocks(curve: Merged) -> Iterator[tuple[slice, Floats, Floats]]:
    """Some corners, the mass of the positives up to each, and the part of it that each adds."""
    ends, before = curve.corners[0], 0.0
    for start in range(0, len(ends), _BLOCK):
        block = slice(start, start + _BLOCK)
        caught = curve.positive.mass_upto(ends[block])
        gains = caught.copy()
        gains[0] -= before
        gains[1:] -= caught[:-1]
        before = caught[-1]
        yield block, caught, gains


def roc_auc(curve: Merged) -> float:
    negative, (_, ahead, through), wins = curve.negative, curve.corners, 0.0
    for block, _caught, gains in _blocks(curve):
        outranked = (negative.mass_upto(ahead[block]) + negative.mass_upto(through[block])) / 2
        wins += float((gains * (negative.total - outranked)).sum())
    return min(1.0, wins / (curve.positive.total * negative.total))


def average_precision(curve: Merged, scales: tuple[float, float]) -> float:
    """`scales` is what one positive and one negative stand for."""
    through, area = curve.corners[2], 0.0
    for block, caught, gains in _blocks(curve):
        false_alarms = curve.negative.mass_upto(through[block]) * (scales[1] / scales[0])
        area += float((gains * caught / (caught + false_alarms)).sum())
    return min(1.0, area / curve.positive.total)

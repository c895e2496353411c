"""The threshold that a column of predicted classes shows to be in use."""

from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np
from numpy.typing import NDArray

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

"""Arithmetic on numbers as they are written, so that a copied figure means what was counted."""

from decimal import ROUND_CEILING, Context, Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

_WIDE = Context(prec=800, rounding=ROUND_CEILING)


def shortest(last: float, following: float) -> float:
    """The decimal with fewest places in [last, following), and of those the nearest to `last`.

    >>> shortest(0.1234, 0.131), shortest(-0.1939726, -0.19183994)
    (0.13, -0.193)
    """
    exact = Decimal(repr(float(last)))
    for places in range(-int(exact.as_tuple().exponent)):
        candidate = float(_WIDE.quantize(exact, Decimal(1).scaleb(-places)))
        if candidate < following:
            return candidate
    return float(last)


def round_sum(value: Any) -> float:
    """A sum without its floating-point error: 12784.42, not 12784.420000000002."""
    return float(f"{float(value):.14g}") + 0.0


def hundredth(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """57.3 becomes 0.573, which plain division misses by one bit."""
    finite = np.isfinite(values) & (np.abs(values) < 1e3)
    small = np.where(finite, values, 0)
    return np.where(finite & (small.round(12) == small), (small / 100).round(14), values / 100)


def complement(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """0.81 becomes 0.19, which plain subtraction misses by a few bits."""
    return np.where(values.round(15) == values, (1 - values).round(15), 1 - values)

"""Writing a threshold down so that it flags exactly the cases that were counted."""

from decimal import ROUND_CEILING, Context, Decimal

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

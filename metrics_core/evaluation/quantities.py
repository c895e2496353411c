"""Numbers in the unit of whatever is predicted, which may be millions or thousandths."""

import math

from metrics_core.formats import DASH, ratio


def quantity(value: float | None, figures: int = 3, *, signed: bool = False) -> str:
    """At least so many significant figures: 1,204, 120, 3.83, 0.00568."""
    if value is None:
        return DASH
    if value and not 1e-9 < abs(value) < 1e15:
        return f"{value:{'+' if signed else ''}.{figures}g}"
    text = ratio(value, max(0, figures - 1 - math.floor(math.log10(abs(value) or 1))))
    text = text.rstrip("0").removesuffix(".") if "." in text else text
    return f"+{text}" if signed and value > 0 else text

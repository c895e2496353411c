"""Users' labels on an axis, which may be long, alike or look like numbers."""

from collections.abc import Sequence
from typing import Any

from metrics_core.present.figures.style import literal


def short(label: str, most: int = 22) -> str:
    """Both ends are kept, since long labels often differ only at one of them."""
    if len(label) > most:
        label = f"{label[: most * 2 // 3]}…{label[-(most // 3 - 1) :]}"
    return literal(label)


def label_axis(labels: Sequence[str], most: int = 22, *, downward: bool = False) -> dict[str, Any]:
    """Positions 0, 1, 2... so that no two labels can merge, and none is read as a number."""
    ends = [-0.5, len(labels) - 0.5]
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": [short(label, most) for label in labels],
        "range": ends[::-1] if downward else ends,
        "showgrid": False,
    }

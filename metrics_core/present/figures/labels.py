"""Users' labels on an axis, which may be long, alike or look like numbers."""

from collections.abc import Sequence
from os.path import commonprefix
from typing import Any

from metrics_core.present.figures.style import literal


def short(label: str, most: int = 22) -> str:
    """Both ends are kept, since long labels often differ only at one of them."""
    if len(label) > most:
        label = f"{label[: most * 2 // 3]}…{label[-(most // 3 - 1) :]}"
    return literal(label)


def _shared(texts: Sequence[str]) -> int:
    return len(commonprefix(texts))  # noqa: RUF071 (these are not paths)


def _differences(labels: Sequence[str]) -> list[str]:
    """Without most of what they all begin and end with."""
    start = max(0, _shared(labels) - 6)
    end = max(0, _shared([label[::-1] for label in labels]) - 4)
    return [("…" if start else "") + t[start : len(t) - end] + ("…" if end else "") for t in labels]


def label_axis(labels: Sequence[str], most: int = 22, *, downward: bool = False) -> dict[str, Any]:
    """Positions 0, 1, 2... so that no two labels can merge, and none is read as a number."""
    if len({short(label, most) for label in labels}) < len(set(labels)):
        labels = _differences(labels)
    ends = [-0.5, len(labels) - 0.5]
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": [short(label, most) for label in labels],
        "range": ends[::-1] if downward else ends,
        "showgrid": False,
    }

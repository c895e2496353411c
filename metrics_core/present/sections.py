"""A headed part of a report. The text, the HTML and the pages each lay out the same ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from metrics_core import formats
from metrics_core.grid import Grid
from metrics_core.present.words.measures import Measure


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[str | Grid]
    key: str = ""  # by which a renderer adds its own pictures


def section(title: str, parts: Iterable[str | Grid | None], key: str = "") -> Section:
    """Without the parts that are empty."""
    return Section(title, [part for part in parts if part], key)


def sections(*entries: Section | tuple[str, Iterable[str | Grid | None]]) -> list[Section]:
    """Without those that have nothing to say."""
    made = (entry if isinstance(entry, Section) else section(*entry) for entry in entries)
    return [entry for entry in made if entry.parts]


def measure_grid(shown: Sequence[Measure]) -> Grid:
    rows = [
        [
            m.name,
            m.value,
            m.meaning if m.value == formats.DASH else m.baseline,
            m.interval.removeprefix("95% range "),
        ]
        for m in shown
    ]
    return Grid(["Measure", "Value", "Baseline", "95% range"], rows, text_columns=4)

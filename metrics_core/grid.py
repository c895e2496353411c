"""A small table of text, which the pages, the text report and the exports each lay out."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Grid:
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1  # the first so many are words; the rest are numbers, set to the right

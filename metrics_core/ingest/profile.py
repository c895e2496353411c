"""What a sample of a column shows, so that a name can be confirmed by its values."""

from typing import Literal

import numpy as np
import pyarrow as pa

from metrics_core.errors import InputError
from metrics_core.ingest.cells.dates import looks_like_date
from metrics_core.ingest.cells.labels import Labels, parse_labels
from metrics_core.ingest.cells.numbers import Numbers, Style, parse_numbers
from metrics_core.ingest.cells.text import as_text
from metrics_core.ingest.cells.vectors import Vector, form_of, is_vector, parse_vector
from metrics_core.lazy import lazy
from metrics_core.predictions import Floats
from metrics_core.reading import Origin


class Profile:
    def __init__(self, name: str, cells: pa.Array) -> None:
        self.name, self.cells = name, cells

    @lazy
    def labels(self) -> Labels:
        return parse_labels(self.cells)

    @lazy
    def numbers(self) -> Numbers:
        if pa.types.is_nested(self.cells.type):
            return Numbers(np.full(len(self.cells), np.nan))
        return parse_numbers(self.cells, self.name, Style(given="."))

    @lazy
    def finite(self) -> Floats:
        return self.numbers.values[np.isfinite(self.numbers.values)]

    @lazy
    def vector(self) -> Vector | None:
        try:
            return parse_vector(self.cells, self.name) if is_vector(self.cells) else None
        except InputError:
            return None

    @lazy
    def origin(self) -> Origin:
        cell, entry = form_of(self.cells) if self.vector else ("", ())
        return Origin(self.name, cell=cell, entry=entry)

    @property
    def is_numeric(self) -> bool:
        return len(self.finite) > len(self.numbers.text_at)

    @lazy
    def is_fractional(self) -> bool:
        return self.is_numeric and bool((self.finite % 1 != 0).any())

    @property
    def is_share(self) -> bool:
        """Numbers from 0 to 1."""
        return self.is_numeric and self.finite.min() >= 0 and self.finite.max() <= 1

    @lazy
    def distinct(self) -> int:
        return len(np.unique(self.finite)) if self.is_numeric else len(self.labels.names)

    @lazy
    def variety(self) -> int:
        """Different cells as they are written, which is quicker to find than `distinct`."""
        return len(as_text(self.cells).unique())

    @property
    def is_classes(self) -> bool:
        """Words or whole numbers that repeat."""
        if self.vector or self.is_fractional:
            return False
        return 0 < self.distinct <= max(3, 0.7 * len(self.cells))

    @lazy
    def is_two_way(self) -> bool:
        """At most two classes, but for a few strays."""
        if not self.is_classes or self.distinct > 5:
            return False
        sizes = np.sort(np.bincount(self.labels.codes[self.labels.codes >= 0], minlength=2))
        return bool(sizes[:-2].sum() <= 0.1 * sizes.sum())

    @property
    def is_row_counter(self) -> bool:
        if not self.is_numeric or len(self.finite) < 4:
            return False
        return bool(self.finite[0] in (0, 1) and (np.diff(self.finite[:50]) == 1).all())

    @lazy
    def kind(self) -> Literal["date", "number", "text"]:
        if pa.types.is_temporal(self.cells.type):
            return "date"
        if self.is_numeric and not pa.types.is_boolean(self.cells.type):
            return "number"
        cells = [cell for cell in as_text(self.cells[:50]).to_pylist() if cell]
        return "date" if 2 * sum(map(looks_like_date, cells)) > len(cells) else "text"

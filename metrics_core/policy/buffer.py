"""The rule that adds a buffer to each forecast."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from metrics_core.formats import quantity
from metrics_core.policy.base import Policy
from metrics_core.policy.score import Score
from metrics_core.policy.writer import Headings, Writer
from metrics_core.predictions import Floats
from metrics_core.scenario import Words

BufferKind = Literal["flat", "percent", "root"]
BUFFER_KINDS: tuple[BufferKind, ...] = ("flat", "percent", "root")  # the simplest first


def sizes_of(kind: BufferKind, forecasts: Floats) -> Floats:
    """What a buffer's value is multiplied by. A forecast's sign is not part of its size."""
    if kind == "flat":
        return np.ones(len(forecasts))
    return np.abs(forecasts) if kind == "percent" else np.sqrt(np.abs(forecasts))


@dataclass(frozen=True)
class Buffer(Policy):
    """Adds `value` times a forecast's size to it.

    Its SQL is an expression for the buffered forecast, and its Python sets `buffered`.

    >>> import pandas as pd
    >>> from metrics_core.reading import Origin
    >>> rule = Buffer(Score(Origin("forecast")), "percent", 0.125, stops_at_zero=True)
    >>> rule.sentence(Words())
    'add 12.5% to every forecast'
    >>> rule.apply(pd.DataFrame({"forecast": [8, -1, None]})).tolist()
    [9.0, 0.0, nan]
    """

    rule = "buffer"
    answer = "buffered"

    forecast: Score  # its column, and the codes that stand for none
    kind: BufferKind
    value: float
    stops_at_zero: bool = False

    @property
    def headings(self) -> Headings:
        return self.forecast.headings

    def buffered(self, forecasts: Floats) -> Floats:
        result = forecasts + self.value * sizes_of(self.kind, forecasts)
        return np.maximum(result, 0.0) if self.stops_at_zero else result

    @property
    def _amount(self) -> str:
        """Rounded for reading. The code has every digit."""
        size = abs(self.value)
        if self.kind == "flat":
            return quantity(size, 5)
        return f"{quantity(size * 100)}%" if self.kind == "percent" else quantity(size)

    @property
    def label(self) -> str:
        """For a table's cell."""
        if not self.value:
            return "none"
        signed = ("+" if self.value > 0 else "−") + self._amount
        return f"{signed} × √forecast" if self.kind == "root" else signed

    def sentence(self, words: Words) -> str:
        if not self.value:
            return "raise any forecast below zero to zero" if self.stops_at_zero else "add nothing"
        amount = f"{self._amount} times its square root" if self.kind == "root" else self._amount
        if self.value > 0:
            return f"add {amount} to every forecast"
        return f"take {amount} off every forecast"

    def written(self, writer: Writer) -> str:
        column, known = self.forecast.written(writer)
        forecast = writer.named("forecast", writer.real(column))
        added = writer.number(abs(self.value))
        if self.kind != "flat":
            size = writer.call("abs", forecast)
            added += f" * {size if self.kind == 'percent' else writer.call('sqrt', size)}"
        result = f"{forecast} {'-' if self.value < 0 else '+'} {added}"
        if self.stops_at_zero:
            result = writer.named("moved", result)
            result = writer.choose(f"{result} > 0", result, "0")
        return writer.result(self.answer, result, known)

    def assumes(self) -> tuple[str, ...]:
        floor = ("No buffered forecast is below zero.",) if self.stops_at_zero else ()
        return (
            self.forecast.expected_form,
            f"A forecast that is {self.forecast.absent} gives a missing value.",
            *floor,
        )

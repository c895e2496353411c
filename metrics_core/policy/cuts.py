"""The rules that follow the order of the scores."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from metrics_core.errors import InputError
from metrics_core.formats import plain
from metrics_core.policy.flagging import Choices, FlagPolicy
from metrics_core.policy.score import Gap
from metrics_core.policy.writer import Tests, Writer
from metrics_core.predictions import Predictions
from metrics_core.scenario import Words
from metrics_core.scenario.valid import STRICT


@dataclass(frozen=True)
class Cut:
    threshold: float
    gap: Gap | None = field(default=None, compare=False)  # in the file that it was made on

    __pydantic_config__ = STRICT


@dataclass(frozen=True)
class _ByScore(FlagPolicy):
    @property
    @abstractmethod
    def cuts(self) -> tuple[float, ...]: ...

    @property
    def _never(self) -> float:
        return -math.inf if self.score.lower_is_positive else math.inf

    def choices(self, predictions: Predictions) -> Choices:
        scores, lower = predictions.model.values, self.score.lower_is_positive
        reached = [(scores <= cut if lower else scores >= cut).view(np.int8) for cut in self.cuts]
        return sum(reached[1:], reached[0])

    def _verb(self) -> str:
        if self.score.refers:
            return "refer"
        return self.actions[0] if self.actions else "flag"

    def _reaching(self, writer: Writer, cuts: list[tuple[int, Cut]]) -> list[tuple[int, Tests]]:
        """The highest of several numbers is low if each of them is, which needs no arithmetic."""
        each = [(part, *part.written(writer)) for part in self.score.parts]
        known = list(dict.fromkeys(test for _, _, own in each for test in own))

        def tests(cut: Cut) -> list[str]:
            low = [part.reaches(writer, value, cut.threshold, cut.gap) for part, value, _ in each]
            return [writer.or_unknown(low, known)] if self.score.refers else [*low, *known]

        return [(n, tests(cut)) for n, cut in cuts]


@dataclass(frozen=True)
class Nothing(_ByScore):
    rule = "none"
    label = "none"

    @property
    def cuts(self) -> tuple[float, ...]:
        return (self._never,)

    def sentence(self, words: Words) -> str:
        return f"automate every {words.one('case')}" if self.score.refers else "flag nothing"

    def tests(self, writer: Writer) -> list[tuple[int, Tests]]:
        return []

    def assumes(self) -> tuple[str, ...]:
        return ()


@dataclass(frozen=True)
class Everything(_ByScore):
    rule = "all"
    label = "all"

    last: float | None = None  # the file's last score, which JSON gives as the threshold

    @property
    def cuts(self) -> tuple[float, ...]:
        return (-self._never,)

    @property
    def threshold(self) -> float | None:
        return self.last

    def sentence(self, words: Words) -> str:
        return f"{self._verb()} every {words.one('case')}"

    def tests(self, writer: Writer) -> list[tuple[int, Tests]]:
        if self.score.refers:
            return [(1, [writer.always()])]
        if self.score.is_class:
            return [(1, [writer.present(self.score.source.column)])]
        return [(1, self.score.written(writer)[1])]

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in super().to_dict().items() if key != "last"}

    @classmethod
    def fields_from(cls, data: Mapping[str, Any]) -> dict[str, Any]:
        return super().fields_from(data) | {"last": data.get("threshold")}


@dataclass(frozen=True)
class AsPredicted(_ByScore):
    rule = "as_predicted"
    needs = "class"
    label = "as predicted"
    cuts = (0.5,)  # predicted classes are scores of 0 and 1

    def sentence(self, words: Words) -> str:
        return f"{self._verb()} what the model predicts"

    def tests(self, writer: Writer) -> list[tuple[int, Tests]]:
        origin = self.score.source
        return [(1, [writer.among(origin.column, origin.positive_spellings)])]


@dataclass(frozen=True, kw_only=True)
class Threshold(_ByScore):
    rule = "threshold"
    needs = "score"
    is_tuned = True

    cut: Cut

    @property
    def cuts(self) -> tuple[float, ...]:
        return (self.cut.threshold,)

    @property
    def threshold(self) -> float:
        return self.cut.threshold

    @property
    def label(self) -> str:
        return plain(self.score.shown(self.threshold))

    def sentence(self, words: Words) -> str:
        reaching = self.score.reaching(self.threshold)
        has = "with a confidence of" if self.score.refers else "that scores"
        return f"{self._verb()} every {words.one('case')} {has} {reaching}{self.score.aside}"

    def tests(self, writer: Writer) -> list[tuple[int, Tests]]:
        return self._reaching(writer, [(1, self.cut)])

    def to_dict(self) -> dict[str, Any]:
        data = super().to_dict()
        gap = data.pop("cut")["gap"]
        return data | ({"gap": gap} if gap else {})

    @classmethod
    def fields_from(cls, data: Mapping[str, Any]) -> dict[str, Any]:
        given = super().fields_from(data)
        cut = {"threshold": data.get("threshold"), "gap": given.pop("gap", None)}
        return given | {"cut": cut}


@dataclass(frozen=True, kw_only=True)
class Bands(_ByScore):
    """From the first cut a case gets the first action, and from the second cut the second."""

    rule = "bands"
    needs = "score"
    is_tuned = True

    first: Cut | None
    second: Cut | None

    def __post_init__(self) -> None:
        first, second = self.cuts
        if len(self.actions) != 2 or (
            second > first if self.score.lower_is_positive else second < first
        ):
            raise InputError("Bands need two actions, with the second cut at or past the first.")

    @property
    def cuts(self) -> tuple[float, ...]:
        return tuple(cut.threshold if cut else self._never for cut in (self.first, self.second))

    @property
    def threshold(self) -> float | None:
        return self.first.threshold if self.first else None

    @property
    def thresholds(self) -> tuple[float | None, float | None]:
        return self.threshold, self.second.threshold if self.second else None

    @property
    def _in_use(self) -> list[tuple[int, Cut]]:
        """The strongest first, without a band that is empty."""
        cuts = [(2, self.second), (1, None if self.first == self.second else self.first)]
        return [(number, cut) for number, cut in cuts if cut]

    @property
    def label(self) -> str:
        parts = (
            f"{self.actions[n - 1]} {plain(self.score.shown(cut.threshold))}"
            for n, cut in reversed(self._in_use)
        )
        return ", ".join(parts) or "none"

    def sentence(self, words: Words) -> str:
        parts: list[str] = []
        for n, cut in self._in_use:
            which = f"{'every other' if parts else 'every'} {words.one('case')}"
            reaching = self.score.reaching(cut.threshold)
            parts.append(f"{self.actions[n - 1]} {which} that scores {reaching}")
        return ", and ".join(parts) + self.score.aside if parts else "flag nothing"

    def tests(self, writer: Writer) -> list[tuple[int, Tests]]:
        return self._reaching(writer, self._in_use) if self._in_use else []

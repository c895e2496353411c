"""The arithmetic of the rule that gives each case the choice with the least expected cost."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from metrics_core.errors import InputError
from metrics_core.measures import CASES, column_of, values_of
from metrics_core.policy.flagging import Choices, FlagPolicy
from metrics_core.policy.writer import Writer
from metrics_core.predictions import Floats, Predictions
from metrics_core.scenario.valid import STRICT

Sum = tuple[tuple[str, float], ...]  # a sum of measures, each times a number
Columns = Callable[[str], Any]  # a measure's values
_BLOCK = 1 << 15


def added(terms: Sum, columns: Columns) -> Any:
    return sum(rate if measure == CASES else rate * columns(measure) for measure, rate in terms)


@dataclass(frozen=True)
class Stake:
    """What an action saves on a positive case, and what it costs on a negative one."""

    benefit: Sum
    harm: Sum

    __pydantic_config__ = STRICT

    def gain(self, chance: Any, columns: Columns) -> Any:
        return chance * added(self.benefit, columns) - (1 - chance) * added(self.harm, columns)

    @property
    def swing(self) -> Sum:
        """Benefit and harm together: the gain is the chance times this, less the harm."""
        total = dict(self.benefit)
        for measure, rate in self.harm:
            total[measure] = float(f"{total.get(measure, 0.0) + rate:.14g}")
        return tuple(total.items())


@dataclass(frozen=True)
class Curve:
    """A logistic curve from scores to chances."""

    intercept: float
    slope: float
    of_odds: bool  # the score is a probability, whose log-odds are taken

    __pydantic_config__ = STRICT

    @property
    def span(self) -> tuple[float, float]:
        """Scores are held within this, since databases refuse to overflow or take the log of 0."""
        if self.of_odds:
            return 1e-6, 1 - 1e-6
        ends = [(z - self.intercept) / self.slope if self.slope else z for z in (-30, 30)]
        return float(f"{min(ends):.12g}"), float(f"{max(ends):.12g}")

    def chance(self, scores: Any) -> Any:
        x = np.clip(scores, *self.span)
        x = np.log(x / (1 - x)) if self.of_odds else x
        return 1 / (1 + np.exp(-(self.intercept + self.slope * x)))

    def written(self, writer: Writer, score: str) -> str:
        low, high = map(writer.number, self.span)
        x = writer.named("held", writer.choose(f"{score} > {low}", score, low))
        x = writer.named("held", writer.choose(f"{score} < {high}", x, high))
        x = writer.call("log", f"{x} / (1 - {x})") if self.of_odds else x
        power = f"{writer.number(-self.intercept)} + {writer.number(-self.slope)} * {x}"
        return writer.named("p", f"1 / (1 + {writer.call('exp', power)})")


@dataclass(frozen=True, kw_only=True)
class Gains(FlagPolicy):
    """An action's gain is what it is expected to save over doing nothing.

    The first action is taken when its gain reaches `least[0]` and, with two, passes the second's
    by `least[2]`. Failing that, the second is taken when its gain reaches `least[1]`. These are
    the charge on capacity, zero, and that charge again, each moved just past the file's
    cases, which another program could round the other way.
    """

    stakes: tuple[Stake, ...]  # for each action, with the charge on spending in them
    least: tuple[float | None, ...]  # None: never
    odds: float = 1.0  # what the probability's odds are multiplied by, for a prevalence
    curve: Curve | None = None  # or else the score goes through this
    capacity_charge: float | None = 0.0  # what one more of the first action would save
    budget_charge: float = 0.0  # what one more unit of the budget would save
    amount: str = "amount"  # the name of the amount's column
    missing_amount: float | None = None  # what a gap in it was counted as
    # For explaining it: sizes of its main column, then each other's median.
    typical: tuple[tuple[str, tuple[float, ...]], ...] = ()

    def __post_init__(self) -> None:
        if (len(self.stakes), len(self.least)) != ((2, 3) if self.actions else (1, 1)):
            raise InputError("A per-case rule needs its stakes and least gains for each action.")

    @property
    def measures(self) -> tuple[str, ...]:
        terms = (term for stake in self.stakes for term in (*stake.benefit, *stake.harm))
        return tuple(dict.fromkeys(measure for measure, _ in terms if measure != CASES))

    def name_of(self, measure: str) -> str:
        return column_of(measure) or self.amount

    def chance(self, scores: Any) -> Any:
        if self.curve:
            return self.curve.chance(scores)
        p = 1 - scores if self.score.lower_is_positive else scores
        return p if self.odds == 1 else p * self.odds / (p * self.odds + (1 - p))

    def gains(self, scores: Floats, columns: Columns) -> list[Floats]:
        """In blocks, since making whole columns takes longer than the arithmetic."""
        gains, whole = np.empty((len(self.stakes), len(scores))), cache(columns)
        for start in range(0, len(scores), _BLOCK):
            rows = slice(start, start + _BLOCK)
            chance, part = self.chance(scores[rows]), {m: whole(m)[rows] for m in self.measures}
            gains[:, rows] = [stake.gain(chance, part.__getitem__) for stake in self.stakes]
        return list(gains)

    def chosen(self, gains: list[Floats]) -> Choices:
        least = [np.inf if value is None else value for value in self.least]
        first = gains[0] >= least[0]
        if len(gains) == 1:
            return first.view(np.int8)
        first &= gains[0] - gains[1] >= least[2]
        return np.where(first, np.int8(1), (gains[1] >= least[1]) * np.int8(2))

    def choices(self, predictions: Predictions) -> Choices:
        return self.chosen(self.gains(predictions.model.values, partial(values_of, predictions)))

    def priority(self, predictions: Predictions) -> Floats:
        return np.max(self.gains(predictions.model.values, partial(values_of, predictions)), axis=0)

"""What every kind of rule that is fitted to a file must supply.

A `Policy` is the fitted rule: it applies, writes and explains itself, and needs no file.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import ClassVar

from metrics_core.analysis.choose import search
from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.choose.prices import losses_of, prices_of
from metrics_core.analysis.choose.sensitivity import ceiling_of
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.uncertainty.cross_validation import Fit
from metrics_core.errors import InputError
from metrics_core.evaluation.binary.problem import Problem
from metrics_core.scenario import Scenario

_FACTORS = (0.5, 2, 0.75, 1.4, 0.25, 4, 0.1, 10)


@dataclass(frozen=True, eq=False)
class Alternatives:
    """Rules for the sliders to choose among: steps of the sweep for each action, or points."""

    steps: tuple[Indices, ...] = ()
    points: Sequence[Point] = ()
    description: str = ""  # what the set is, in the plural. Empty for thresholds


class RuleKind(ABC):
    key: ClassVar[str]  # as `Scenario.rule` names it
    follows_score: ClassVar[bool]  # its rules are cuts on the score, and so points on its curves

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @property
    @abstractmethod
    def name(self) -> str:
        """For a choice between kinds."""

    @property
    def is_quick(self) -> bool:
        """Whether it can be fitted again hundreds of times, as the cost ranges need."""
        return True

    @abstractmethod
    def fit(self, prices: LinearForm, limits: Limits) -> Point | None:
        """The cheapest rule of this kind, priced by the scenario. None if it breaks a limit."""

    def own_best(self, proposal: Scenario, limits: Limits) -> Point | None:
        """The rule of this kind that a report on a proposal's figures would recommend."""
        return self.fit(losses_of(proposal), limits)

    @abstractmethod
    def refit(self) -> Fit:
        """The same choice as a function of training rows, for cross-validation and the backtest."""

    @abstractmethod
    def alternatives(self) -> Alternatives: ...

    @abstractmethod
    def method(self) -> str:
        """How the rule was found, for the readers of a report."""

    def totals_for(self, prices: LinearForm, limits: Limits) -> Ledger:
        """Of the rule that other terms would get: of this kind if one meets them, else cuts."""
        found = self.fit(prices, limits)
        return found.totals if found else search.lowest(self.problem.sweep, prices, limits)

    def other_prices(self, most: int) -> Iterator[LinearForm]:
        return map(prices_of, self.other_figures(most))

    def other_figures(self, most: int) -> Iterator[Scenario]:
        """With one figure at a time moved, the nearest first."""
        scenario = self.problem.scenario
        for factor, figure in list(product(_FACTORS, scenario.figures))[:most]:
            value = min(getattr(*figure) * factor, ceiling_of(scenario, figure))
            try:
                yield scenario.with_figure(figure, value)
            except InputError:  # beyond the largest figure that can be given
                continue

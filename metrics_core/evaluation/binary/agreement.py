"""The proposals' part of a report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from metrics_core.analysis.choose.compromise import blended, compromise
from metrics_core.analysis.choose.point import Point
from metrics_core.evaluation.binary.choice import Choice
from metrics_core.scenario import Scenario


@dataclass(frozen=True)
class ProposalResult:
    """One proposal: its own cheapest point, and what it gives up at the compromise."""

    name: str
    best: Point
    regret: float
    given_up: float


@dataclass(frozen=True)
class Agreement:
    compromise: Point
    proposals: tuple[ProposalResult, ...]
    regret_in_money: bool


def proposed(scenario: Scenario, proposals: Sequence[Scenario]) -> list[Scenario]:
    """Each proposal's costs, for the project's own actions."""
    terms = Scenario(actions=scenario.actions)
    return [terms.with_costs_of(p) if terms.actions else p for p in proposals]


def agreement_of(choice: Choice, proposals: Sequence[Scenario]) -> Agreement | None:
    """Among rules of the recommended kind or, if none of those suits everyone, among cuts."""
    if not proposals or choice.obstacle:
        return None
    problem, kind = choice.problem, choice.kind
    views = proposed(problem.scenario, proposals)
    found: Any = None
    point_of: Callable[[Any], Point] = problem.point_of
    if not kind.follows_score:
        found = blended(views, problem.limits, kind.own_best, kind.fit, lambda point: point.totals)
    if found:
        point_of = lambda point: point  # noqa: E731
    elif not (found := compromise(problem.sweep, views, problem.limits)):
        return None
    results = []
    for n, (view, own) in enumerate(zip(views, map(point_of, found.own), strict=True)):
        name = proposals[n].name or f"Proposal {n + 1}"
        best = problem.priced(own.policy, own.totals, view)
        results.append(ProposalResult(name, best, found.regrets[n], found.given_up[n]))
    return Agreement(point_of(found.rule), tuple(results), found.in_money)

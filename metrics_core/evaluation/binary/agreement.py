"""The proposals' part of a report."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from metrics_core.analysis.choose.compromise import blended, compromise
from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.choose.prices import prices_of
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.evaluation.binary import per_case
from metrics_core.evaluation.binary.rules import Rules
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


def proposed(rules: Rules) -> list[Scenario]:
    """Each proposal's costs, for the project's own actions."""
    terms = Scenario(actions=rules.scenario.actions)
    return [terms.with_costs_of(p) if terms.actions else p for p in rules.proposals]


def agreement_of(rules: Rules, curved: bool | None = None) -> Agreement | None:
    """Among cuts or, given whether they go through a curve, among per-case rules."""
    views = proposed(rules)
    found: Any = None
    point_of: Callable[[Any], Point] = rules.point_of
    if curved is not None:

        def best_for(prices: LinearForm, limits: Limits) -> Point | None:
            # A rule has one charge on spending, so it is fitted to the figures that spend most.
            spends, everything = (limits.spend, *limits.others_spend), rules.flag_everything.totals
            for spend in sorted(spends, key=lambda form: -form.at(everything)):
                alone = limits.changed(spend=spend, others_spend=())
                rule = per_case.fit(rules, curved, prices, alone)
                if limits.allow(rule.point.totals):
                    return rule.point
            return None

        found = blended(views, rules.limits, best_for, lambda point: point.totals)
    if found:
        point_of = lambda point: point  # noqa: E731
    elif not (found := compromise(rules.sweep, views, rules.limits)):
        return None
    stands = []
    for n, (view, own) in enumerate(zip(views, map(point_of, found.own), strict=True)):
        name = rules.proposals[n].name or f"Proposal {n + 1}"
        best = Point.of(own.policy, own.totals, view, prices_of(view))
        stands.append(ProposalResult(name, best, found.regrets[n], found.given_up[n]))
    return Agreement(point_of(found.rule), tuple(stands), found.in_money)

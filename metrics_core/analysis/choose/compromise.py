"""Where people's costs differ, and the rule with the least largest regret (minimax)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

import numpy as np

from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.choose.prices import losses_of
from metrics_core.analysis.choose.search import cheapest, least
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.scenario import Assumption, Cost, Scenario
from metrics_core.scenario.proposal import parts

T = TypeVar("T")
# The best rule for some regrets, given the money that each is a share of.
Between = Callable[[list[LinearForm], list[float], Limits], T | None]
_BLENDS = 24


@dataclass(frozen=True)
class Compromise(Generic[T]):
    rule: T
    own: tuple[T, ...]  # each proposal's own best
    regrets: tuple[float, ...]  # shares of each one's own best cost, or money if `in_money`
    given_up: tuple[float, ...]  # always money
    in_money: bool


def _settled(
    proposals: Sequence[Scenario],
    limits: Limits,
    own_best: Callable[[Scenario, Limits], T | None],
    ledger_of: Callable[[T], Ledger],
    between: Between[T],
) -> Compromise[T] | None:
    """A budget must hold by everyone's figures. Where none can, the project's own decide."""
    theirs = [limits.seen_by(proposal) for proposal in proposals]
    settle = partial(_within, proposals, own_best, ledger_of, between)
    others = tuple(dict.fromkeys(own.spend for own in theirs if own != limits))
    if others and (found := settle(theirs, limits.changed(others_spend=others))):
        return found
    return settle([limits] * len(proposals), limits)


def _within(
    proposals: Sequence[Scenario],
    own_best: Callable[[Scenario, Limits], T | None],
    ledger_of: Callable[[T], Ledger],
    between: Between[T],
    theirs: Sequence[Limits],
    shared: Limits,
) -> Compromise[T] | None:
    losses = [losses_of(proposal) for proposal in proposals]
    own = [found for found in map(own_best, proposals, theirs) if found is not None]
    if not own or len(own) < len(losses):
        return None
    lowest = [float(p.at(ledger_of(found))) for p, found in zip(losses, own, strict=True)]
    in_money = min(lowest) <= 0  # a relative regret needs a positive cost
    units = [1.0 if in_money else cost for cost in lowest]
    regrets = [(p - cost) * (1 / unit) for p, cost, unit in zip(losses, lowest, units, strict=True)]
    tried = [rule for rule in (between(regrets, units, shared), *own) if rule is not None]
    if not (allowed := [rule for rule in tried if shared.allow(ledger_of(rule))]):
        return None
    rule = min(allowed, key=lambda one: round(max(r.at(ledger_of(one)) for r in regrets), 9))
    there = ledger_of(rule)
    extra = [max(0.0, float(p.at(there)) - cost) for p, cost in zip(losses, lowest, strict=True)]
    shares = (money / unit for money, unit in zip(extra, units, strict=True))
    return Compromise(rule, tuple(own), tuple(shares), tuple(extra), in_money)


def compromise(
    sweep: Sweep, proposals: Sequence[Scenario], limits: Limits
) -> Compromise[Ledger] | None:
    """The allowed cuts whose largest regret is least. None if the limits allow none."""

    def own_best(proposal: Scenario, theirs: Limits) -> Ledger | None:
        return cheapest(sweep, losses_of(proposal), theirs)

    def between(regrets: list[LinearForm], _: list[float], shared: Limits) -> Ledger | None:
        return least(sweep, regrets, shared)

    return _settled(proposals, limits, own_best, lambda ledger: ledger, between)


def blended(
    proposals: Sequence[Scenario],
    limits: Limits,
    own_best: Callable[[Scenario, Limits], T | None],
    best_for: Callable[[LinearForm, Limits], T | None],
    ledger_of: Callable[[T], Ledger],
) -> Compromise[T] | None:
    """For rules that cannot be listed: the least largest regret among the best for some blend.

    Weight moves towards whoever regrets most, by smaller steps each time that changes hands.
    """

    def between(regrets: list[LinearForm], units: list[float], shared: Limits) -> T | None:
        weights, step, unhappiest = np.ones(len(regrets)), 1.0, None
        best: tuple[float, T | None] = np.inf, None
        for _ in range(2 * _BLENDS if len(regrets) > 2 else _BLENDS):
            shares = weights / weights.sum()
            blend = sum((r * w for r, w in zip(regrets, shares, strict=True)), LinearForm())
            # As an average of people's prices, since a fitted rule quotes its gains in money.
            rule = best_for(blend * float(1 / (shares / units).sum()), shared)
            if rule is None:
                break
            felt = np.array([float(regret.at(ledger_of(rule))) for regret in regrets])
            best = min(best, (felt.max(), rule), key=lambda entry: entry[0])
            if np.ptp(felt) <= 0:
                break
            if unhappiest not in (None, felt.argmax()):
                step *= 0.7
            unhappiest = felt.argmax()
            weights = shares * np.exp(step * (felt - felt.max()) / np.ptp(felt))
        return best[1]

    return _settled(proposals, limits, own_best, ledger_of, between)


def driver(
    sweep: Sweep, proposals: Sequence[Scenario], base: Scenario, limits: Limits
) -> Cost | Assumption | None:
    """The line or assumption which, settled at its starting value, would leave least regret."""
    starting = {part.id: part for part in parts(base)}
    disputed = {
        part.id: part
        for proposal in proposals
        for part in parts(proposal)
        if part != starting.get(part.id)
        and (not part.same_as if isinstance(part, Cost) else part.id in starting)
    }

    def reset(proposal: Scenario, part: Cost | Assumption) -> Scenario:
        start = starting.get(part.id)
        if isinstance(start, Assumption):
            return proposal.with_figure((start, "value"), start.value)
        names = {entry.name for entry in proposal.assumptions}
        return replace(
            proposal,
            costs=[*(c for c in proposal.costs if c.id != part.id), *filter(None, [start])],
            assumptions=[
                *proposal.assumptions,
                *(a for a in base.assumptions if a.name not in names),
            ],
        )

    def left_without(part: Cost | Assumption) -> float:
        found = compromise(sweep, [reset(proposal, part) for proposal in proposals], limits)
        return max(found.regrets) if found else 0.0

    return min(disputed.values(), key=left_without, default=None)

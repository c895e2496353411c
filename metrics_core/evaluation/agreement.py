"""The proposals' part of a report."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from metrics_core.analysis.agreement import compromise
from metrics_core.analysis.point import Point
from metrics_core.analysis.prices import Prices

if TYPE_CHECKING:
    from metrics_core.evaluation.binary import BinaryReport


@dataclass(frozen=True)
class Stand:
    """One proposal: its own cheapest point, and what it gives up at the compromise."""

    name: str
    best: Point
    regret: float
    given_up: float


@dataclass(frozen=True)
class Agreement:
    compromise: Point
    proposals: tuple[Stand, ...]
    regret_in_money: bool


def agreement_of(report: BinaryReport) -> Agreement | None:
    found = compromise(report.sweep, [p.costs for p in report.proposals], report.limits)
    if found is None:
        return None
    stands = (
        Stand(p.name or f"Proposal {n + 1}", report.point(step, Prices.of(p.costs)), *regret)
        for n, (p, step, *regret) in enumerate(
            zip(report.proposals, found.own_steps, found.regrets, found.given_up, strict=True)
        )
    )
    return Agreement(report.point(found.step), tuple(stands), found.in_money)

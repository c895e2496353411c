"""Limits: each a ceiling on a form of the ledger, or a floor under the ratio of two."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from metrics_core.analysis.choose.prices import prices_of
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import OUTCOME_CELLS, Cell, Ledger
from metrics_core.analysis.uncertainty.along_sweep import inflation_at, least_inflation
from metrics_core.lazy import lazy
from metrics_core.scenario import Scenario
from metrics_core.scenario.limits import LIMITS, LimitFields, LimitKind

DOUBT = 0.05  # that a floor which is "sure" is not met after all


@lru_cache(64)
def parts_of(key: str, actions: int, spend: LinearForm) -> tuple[LinearForm, LinearForm | None]:
    """What a limit is about: a total or, for a share, what is in it and what is outside it."""
    kind = LIMITS[key]
    flagging = {"either": (1, 2), "milder": (1,), "stronger": (actions,)}[kind.flagged_by]
    passing = [choice for choice in range(actions + 1) if choice not in flagging]

    def counting(outcomes: tuple[str, ...]) -> LinearForm:
        return LinearForm.of(
            (Cell(choice, OUTCOME_CELLS[outcome][1]), 1.0)
            for outcome in outcomes
            for choice in (flagging if outcome in ("tp", "fp") else passing)
        )

    if kind.unit == "money":
        return spend, None
    return counting(kind.inside), counting(kind.outside) if kind.outside else None


@dataclass(frozen=True)
class Limit:
    key: str
    value: float
    inside: LinearForm
    outside: LinearForm | None
    evidence: float = 0.0  # where a floor must be sure: what each case counts as. Otherwise 0

    @property
    def kind(self) -> LimitKind:
        return LIMITS[self.key]

    @property
    def is_floor(self) -> bool:
        return self.kind.is_floor

    @property
    def rules_in(self) -> bool:
        """Whether, of two cuts, it is about the further one."""
        return self.kind.flagged_by == "stronger"

    @lazy
    def breach(self) -> LinearForm:
        """Above zero where the limit is broken."""
        if self.outside is None:
            return self.inside - self.value
        over = self.inside * (1 - self.value) - self.outside * self.value
        return over * -1.0 if self.is_floor else over

    def _squares(self, ledger: Ledger) -> Any:
        cells = (self.inside + (self.outside or 0.0)).terms
        return sum(ledger.squares(*cell[:2]) for cell in cells)

    @property
    def _one_cut_parts(self) -> tuple[LinearForm, LinearForm]:
        inside, outside = parts_of(self.key, 1, LinearForm())
        return inside, outside or LinearForm()

    def _clustered_squares(self, ledger: Ledger) -> Any:
        """The squared weights times the design effect, which lowers the effective sample size."""
        cut = ledger.rule_in if self.rules_in else ledger
        return self._squares(ledger) * inflation_at(cut, *self._one_cut_parts)

    def _trials(self, inside: Any, outside: Any, squares: Any) -> tuple[Any, Any]:
        """As hits and misses among the number of equal cases that would say as much."""
        each = self.evidence * (inside + outside) / np.maximum(squares, 1e-300)
        return np.maximum(inside * each, 1e-300), np.maximum(outside * each, 0.0)

    def _is_sure(self, inside: Any, outside: Any, squares: Any, among: Any) -> Any:
        """By the one-sided Clopper-Pearson bound, which is slow, and so only `among` some."""
        from scipy.special import betainc

        hits, misses = np.broadcast_arrays(*self._trials(inside, outside, squares))
        sure = np.array(among)
        sure[among] = betainc(hits[among], misses[among] + 1, self.value) <= DOUBT
        return sure

    def is_met(self, ledger: Ledger) -> Any:
        met = self.breach.at(ledger) <= self.breach.tolerance(ledger)
        if not self.is_floor or self.outside is None:
            return met
        inside = self.inside.at(ledger)
        met = met & (inside > self.inside.tolerance(ledger))  # an undefined share meets no floor
        if self.evidence:
            return self._is_sure(
                inside, self.outside.at(ledger), self._clustered_squares(ledger), met
            )
        return met

    @staticmethod
    def _cells(form: LinearForm, ledger: Ledger) -> list[Cell]:
        return [cell for cell in form.terms if cell.choice < 2 or ledger.second_rows]

    def may_be_met(self, starts: Ledger, stops: Ledger) -> Any:
        """For a floor: whether anywhere on each stretch, taking the best of its two ends."""
        assert self.outside is not None
        ends = (starts, stops)
        # Cell by cell, since one of them can rise while another falls.
        inside = sum(
            np.maximum(*(end.total(c) for end in ends)) for c in self._cells(self.inside, starts)
        )
        outside = sum(
            np.minimum(*(end.total(c) for end in ends)) for c in self._cells(self.outside, starts)
        )
        noise = 4 * np.maximum(*map(self.breach.tolerance, ends))
        may = (inside > 0) & (outside * self.value - inside * (1 - self.value) <= noise)
        if not self.evidence:
            return may
        widest = np.maximum(*(self.inside.at(end) + self.outside.at(end) for end in ends))
        share = np.maximum(inside + outside, 1e-300) / np.maximum(widest, 1e-300)
        squares = np.minimum(*map(self._squares, ends)) * share**2
        inflation = least_inflation(starts.sweep, *self._one_cut_parts)
        return self._is_sure(inside, outside, squares * inflation, may)

    def reached(self, ledger: Ledger) -> Any:
        """The tightest value of this limit that each rule meets."""
        inside = self.inside.at(ledger)
        if self.outside is None:
            return inside
        outside = self.outside.at(ledger)
        if self.evidence:
            from scipy.special import betaincinv

            hits, misses = self._trials(inside, outside, self._clustered_squares(ledger))
            share = betaincinv(hits, misses + 1, DOUBT)
        else:
            share = inside / np.maximum(inside + outside, 1e-300)
        return np.where(inside > self.inside.tolerance(ledger), share, 0.0)

    @property
    def cases_needed(self) -> int | None:
        """To be sure of a floor with no miss at all. None for 100%, since no number will do."""
        return math.ceil(math.log(DOUBT) / math.log(self.value)) if self.value < 1 else None


@dataclass(frozen=True)
class Limits(LimitFields):
    """A scenario's limits, and what it takes to judge a rule by them."""

    sure: bool = False
    actions: int = 1
    spend: LinearForm = field(default_factory=LinearForm)
    # Spending by other people's figures, which the budget also caps.
    others_spend: tuple[LinearForm, ...] = ()
    share: float = 1.0  # of the file's cases that the ledger has, as in a training set

    @classmethod
    def of(cls, scenario: Scenario) -> Limits:
        spend = LinearForm() if scenario.budget is None else prices_of(scenario, scenario.spending)
        given: dict[str, Any] = scenario.limits
        actions = 2 if scenario.has_two_actions else 1
        return cls(scenario.sure and scenario.has_floors, actions, spend, **given)

    @lazy
    def each(self) -> list[Limit]:
        found = []
        for key, value in self.limits.items():
            kind, (inside, outside) = LIMITS[key], parts_of(key, self.actions, self.spend)
            if outside is None:
                value *= self.share
            evidence = 1 / self.share if self.sure and kind.is_floor else 0.0
            forms = (inside, *self.others_spend) if kind.unit == "money" else (inside,)
            found += [Limit(key, value, form, outside, evidence) for form in forms]
        return found

    def sure_of(self, key: str, ledger: Ledger) -> Any:
        """The highest floor of one kind, set or not, that each rule is sure to meet."""
        floors = self.without(LIMITS).changed(sure=True, **{key: 1.0})
        return floors.each[0].reached(self._with_both_cuts(ledger))

    def _with_both_cuts(self, ledger: Ledger) -> Ledger:
        """With two actions, a single cut gives nobody the second."""
        if self.actions == 1 or ledger.second_rows is not None:
            return ledger
        none = np.zeros_like(ledger.positive_rows)
        return replace(ledger, second_rows=(none, none))

    def changed(self, **values: Any) -> Limits:
        return replace(self, **values)

    def seen_by(self, proposal: Scenario) -> Limits:
        """With the budget measured by a proposal's figures, if it has any for spending."""
        if self.budget is None or not proposal.spending:
            return self
        return self.changed(spend=prices_of(proposal, proposal.spending))

    def without(self, keys: Iterable[str]) -> Limits:
        return self.changed(**dict.fromkeys(keys))

    def allow(self, ledger: Ledger) -> Any:
        ledger = self._with_both_cuts(ledger)
        allowed = np.ones(np.shape(ledger.positive_rows), bool)
        for limit in self.each:
            allowed &= limit.is_met(ledger)
        return allowed


NO_LIMITS = Limits()

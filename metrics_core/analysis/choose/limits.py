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
from metrics_core.analysis.ranking.ledger import Cell, Ledger
from metrics_core.lazy import lazy
from metrics_core.scenario import Scenario
from metrics_core.scenario.scenario import CEILINGS, FLOORS

DOUBT = 0.05  # that a floor which is "sure" is not met after all


def _cases(positive: bool, *choices: int) -> LinearForm:
    return LinearForm.of((Cell(choice, positive), 1.0) for choice in choices)


@lru_cache(64)
def parts_of(key: str, actions: int, spend: LinearForm) -> tuple[LinearForm, LinearForm | None]:
    """What a limit is about: a total or, for a share, what is in it and what is outside it."""
    short = range(actions)  # the choices short of the strongest action
    return {
        "capacity": (_cases(True, 1) + _cases(False, 1), None),
        "budget": (spend, None),
        "max_share": (LinearForm.counting(tp=1, fp=1), LinearForm.counting(fn=1, tn=1)),
        "min_recall": (LinearForm.counting(tp=1), LinearForm.counting(fn=1)),
        "min_npv": (LinearForm.counting(tn=1), LinearForm.counting(fn=1)),
        "min_precision": (_cases(True, actions), _cases(False, actions)),
        "min_specificity": (_cases(False, *short), _cases(False, actions)),
    }[key]


@dataclass(frozen=True)
class Limit:
    key: str
    value: float
    inside: LinearForm
    outside: LinearForm | None
    evidence: float = 0.0  # where a floor must be sure: what each case counts as. Otherwise 0

    @property
    def is_floor(self) -> bool:
        return self.key in FLOORS

    @property
    def rules_in(self) -> bool:
        """Whether, of two cuts, it is about the further one."""
        return self.key in ("min_precision", "min_specificity")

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
            return self._is_sure(inside, self.outside.at(ledger), self._squares(ledger), met)
        return met

    def may_be_met(self, starts: Ledger, stops: Ledger) -> Any:
        """For a floor: whether anywhere on each stretch, taking the best of its two ends."""
        assert self.outside is not None
        ends = (starts, stops)
        inside = np.maximum(*map(self.inside.at, ends))
        outside = np.minimum(*map(self.outside.at, ends))
        noise = 4 * np.maximum(*map(self.breach.tolerance, ends))
        may = (inside > 0) & (outside * self.value - inside * (1 - self.value) <= noise)
        if not self.evidence:
            return may
        widest = np.maximum(*(self.inside.at(end) + self.outside.at(end) for end in ends))
        share = np.maximum(inside + outside, 1e-300) / np.maximum(widest, 1e-300)
        return self._is_sure(inside, outside, np.minimum(*map(self._squares, ends)) * share**2, may)

    def reached(self, ledger: Ledger) -> float:
        """The tightest value of this limit that one rule meets."""
        inside = float(self.inside.at(ledger))
        if self.outside is None:
            return inside
        if inside <= self.inside.tolerance(ledger):
            return 0.0
        outside = float(self.outside.at(ledger))
        if not self.evidence:
            return inside / (inside + outside)
        from scipy.special import betaincinv

        hits, misses = self._trials(inside, outside, self._squares(ledger))
        return float(betaincinv(hits, misses + 1, DOUBT))

    @property
    def cases_needed(self) -> int | None:
        """To be sure of a floor with no miss at all. None for 100%, since no number will do."""
        return math.ceil(math.log(DOUBT) / math.log(self.value)) if self.value < 1 else None


@dataclass(frozen=True)
class Limits:
    capacity: float | None = None
    min_recall: float | None = None
    min_precision: float | None = None
    budget: float | None = None
    max_share: float | None = None
    min_specificity: float | None = None
    min_npv: float | None = None
    sure: bool = False
    actions: int = 1
    spend: LinearForm = field(default_factory=LinearForm)
    others_spend: tuple[
        LinearForm, ...
    ] = ()  # by other people's figures, which the budget also caps
    share: float = 1.0  # of the file's cases that the ledger has, as in a training set

    @classmethod
    def of(cls, scenario: Scenario) -> Limits:
        spend = LinearForm() if scenario.budget is None else prices_of(scenario, scenario.spending)
        given: dict[str, Any] = scenario.limits
        return cls(**given, sure=scenario.sure, actions=1 + scenario.has_two_actions, spend=spend)

    @lazy
    def each(self) -> list[Limit]:
        found = []
        for key in (*CEILINGS, *FLOORS):
            if (value := getattr(self, key)) is not None and (value > 0 or key in CEILINGS):
                inside, outside = parts_of(key, self.actions, self.spend)
                value *= self.share if outside is None else 1.0
                evidence = (self.sure and key in FLOORS) / self.share
                forms = (inside, *self.others_spend) if key == "budget" else (inside,)
                found += [Limit(key, value, form, outside, evidence) for form in forms]
        return found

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
        if self.actions == 2 and ledger.second_rows is None:
            none = np.zeros_like(ledger.positive_rows)
            ledger = replace(ledger, second_rows=(none, none))
        allowed = np.ones(np.shape(ledger.positive_rows), bool)
        for limit in self.each:
            allowed &= limit.is_met(ledger)
        return allowed


NO_LIMITS = Limits()

"""The per-case rule on one file: whether it can be had, and in which form."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from metrics_core.analysis.choose import per_case, policies, search
from metrics_core.analysis.choose.fitting import fit_per_case
from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.choose.sensitivity import Chooser
from metrics_core.analysis.leaks import gives_outcome_away
from metrics_core.analysis.probabilities.calibration import calibration
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.sweep import sweep_of
from metrics_core.analysis.uncertainty.costs import mean_priced
from metrics_core.analysis.uncertainty.cross_validation import (
    cross_val_predict,
    cross_validation,
    has_enough,
)
from metrics_core.evaluation.binary.rules import Rules
from metrics_core.lazy import remembered
from metrics_core.measures import AMOUNT, CASES, name_of, values_of
from metrics_core.policy import ByGain, Policy
from metrics_core.predictions import Predictions

_MOST_TO_CROSS_VALIDATE = 200_000


@dataclass(frozen=True)
class GainRule:
    """The per-case rule's terms as the JSON gives them, for one action and the amount alone.

    Flag when p × (benefit + benefit_rate × amount) − (1 − p) × (harm + harm_rate × amount) is at
    least `min_gain`, where p is the probability with its odds multiplied by `odds`.
    """

    benefit: float
    benefit_rate: float
    harm: float
    harm_rate: float
    odds: float
    complement: bool  # p is one minus the score
    min_gain: float | None  # None: nothing fits the capacity
    policy: ByGain = field(repr=False)

    def gain(self, score: Any, amount: Any) -> Any:
        return self.policy.stakes[0].gain(self.policy.chance(score), lambda _: amount)


@dataclass(frozen=True)
class PerCase:
    point: Point
    policy: ByGain
    meets_limits: bool

    @property
    def rule(self) -> GainRule | None:
        policy = self.policy
        if policy.actions or policy.curve or set(policy.measures) - {AMOUNT}:
            return None
        sides = dict(policy.stakes[0].benefit), dict(policy.stakes[0].harm)
        terms: Any = [side.get(measure, 0.0) for side in sides for measure in (CASES, AMOUNT)]
        lower = policy.score.lower_is_positive
        return GainRule(*terms, policy.odds, lower, policy.capacity_charge, policy)  # type: ignore[call-arg]

    def terms(self) -> dict[str, Any]:
        """The JSON form."""
        simple = {k: v for k, v in vars(self.rule).items() if k != "policy"} if self.rule else {}
        return {**simple, "meets_limits": self.meets_limits, "policy": self.policy.to_dict()}


def leaking(rules: Rules) -> list[str]:
    """The columns that the costs read and that give the outcome away."""
    rows = rules.predictions
    return [
        name_of(rows, measure)
        for measure in rules.measures
        if remembered(rows, gives_outcome_away, measure)
    ]


def _missing_amount(predictions: Predictions) -> float | None:
    """What a gap was counted as. Filling gaps with the median leaves it the median."""
    choice, amounts = predictions.options.get("missing_amount"), predictions.amount
    if choice == "median" and amounts is not None:
        return float(np.median(amounts))
    return 0.0 if choice == "zero" else None


def _sizes(predictions: Predictions, measure: str) -> tuple[float, ...]:
    """Round figures from small to very large. The third is the median."""
    values, shares = values_of(predictions, measure), np.array([0.05, 0.25, 0.5, 0.9, 0.99])
    ranks = np.ceil(shares * predictions.cases).astype(int) - 1
    if predictions.count is None:
        found = np.sort(values)[ranks]
    else:
        order = np.argsort(values)
        found = values[order[np.searchsorted(np.cumsum(predictions.count[order]), ranks, "right")]]
    return tuple(float(f"{size:.2g}") for size in found)


def _typical(predictions: Predictions, policy: ByGain) -> tuple[tuple[str, tuple[float, ...]], ...]:
    """The column that moves the rule most, at several sizes, and the others at their medians."""
    sizes = {measure: remembered(predictions, _sizes, measure) for measure in policy.measures}

    def sway(measure: str) -> float:
        terms = (term for stake in policy.stakes for term in (*stake.benefit, *stake.harm))
        return max(abs(rate) for m, rate in terms if m == measure) * (
            sizes[measure][3] - sizes[measure][0]
        )

    ordered = sorted(sizes, key=sway, reverse=True)
    return tuple(
        (m, sizes[m][2:3] if n else tuple(dict.fromkeys(sizes[m]))) for n, m in enumerate(ordered)
    )


def _blank(rules: Rules, curved: bool) -> ByGain:
    rows, sweep, actions = rules.predictions, rules.sweep, rules.limits.actions
    curve = sweep.remembered(per_case.curve_of, rules.has_probabilities) if curved else None
    return ByGain(
        rules.score,
        rules.actions,
        stakes=per_case.stakes_of(LinearForm(), actions),
        least=(None,) * (2 * actions - 1),
        # Short enough to copy out. A curve is fitted at the prevalence, and needs no shift.
        odds=1.0 if curve else float(f"{sweep.scales[0] / sweep.scales[1]:.6g}"),
        curve=curve,
        amount=rows.columns.get("amount") or AMOUNT,
        missing_amount=remembered(rows, _missing_amount),
    )


def fit(
    rules: Rules, curved: bool, prices: LinearForm | None = None, limits: Limits | None = None
) -> PerCase:
    """The rule that is best for some prices and limits, by default the scenario's own."""
    read, sweep, limits = rules.predictions, rules.sweep, limits or rules.limits
    columns = partial(values_of, read)
    rows = per_case.Rows(read.actual, read.model.values, read.mass, sweep.scales, columns)
    found = per_case.fitted(
        _blank(rules, curved), rows, prices or rules.prices or LinearForm(), limits
    )
    policy, choices = per_case.cleared(found, rows)
    policy = replace(policy, typical=_typical(read, policy))
    ledger = policies.by_choices(read, choices, sweep, rules.measures, bool(rules.actions))
    return PerCase(Point.of(policy, ledger, rules.scenario), policy, bool(limits.allow(ledger)))


def chooser(rules: Rules, like: Policy) -> Chooser:
    """How to find the best rule of the same kind on other terms."""
    cuts = partial(search.lowest, rules.sweep)
    if not isinstance(like, ByGain):
        return cuts

    def choose(prices: LinearForm, limits: Limits) -> Ledger:
        rule = fit(rules, bool(like.curve), prices, limits)
        return rule.point.totals if rule.meets_limits else cuts(prices, limits)

    return choose


def is_cross_validated(rules: Rules) -> bool:
    """On more cases, the optimism of fitting a curve and two charges is negligible."""
    return has_enough(rules.sweep) and rules.predictions.cases <= _MOST_TO_CROSS_VALIDATE


def held_out_cost(rules: Rules, curved: bool) -> float:
    prices, scales = rules.prices or LinearForm(), rules.sweep.scales
    refit = fit_per_case(_blank(rules, curved), scales, rules.measures, prices, rules.limits)
    cv = cross_validation(rules.predictions, rules.measures, once=not (curved or rules.limits.each))
    return mean_priced(cv.predictions, prices, scales, cross_val_predict(refit, cv)).total


def needs_curve(rules: Rules) -> bool:
    """Always for scores that are not probabilities, and otherwise where it is cheaper."""
    if not rules.has_probabilities:
        return True
    if is_cross_validated(rules):
        return remembered(rules, held_out_cost, True) < remembered(rules, held_out_cost, False)
    if (
        not has_enough(rules.sweep)
        or not sweep_of(rules.predictions).remembered(calibration).is_off
    ):
        return False
    with_it, without = (remembered(rules, fit, curved).point.cost or 0 for curved in (True, False))
    return with_it < without

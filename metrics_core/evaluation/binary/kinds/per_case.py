"""The rule with a cut-off for each case: whether a file can have one, and fitting it."""

from dataclasses import replace
from functools import partial

import numpy as np

from metrics_core.analysis.choose import per_case, policies
from metrics_core.analysis.choose.fitting import fit_per_case
from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.choose.prices import losses_of, prices_of
from metrics_core.analysis.leaks import gives_outcome_away
from metrics_core.analysis.probabilities.calibration import calibration
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.sweep import sweep_of
from metrics_core.analysis.uncertainty.costs import mean_priced
from metrics_core.analysis.uncertainty.cross_validation import (
    Fit,
    cross_val_predict,
    cross_validation,
    has_enough,
)
from metrics_core.decimals import round_sum
from metrics_core.evaluation.binary.kinds.base import Alternatives, RuleKind
from metrics_core.evaluation.binary.problem import Problem
from metrics_core.formats import a, listed
from metrics_core.lazy import lazy, remembered
from metrics_core.measures import AMOUNT, measure_of, name_of, values_of
from metrics_core.policy import ByGain
from metrics_core.predictions import Predictions
from metrics_core.scenario import Scenario
from metrics_core.scenario.costs import CLASS_COST

_MOST_TO_CROSS_VALIDATE = 200_000
_ROWS_FOR_RANGES = 200_000
_ROWS_FOR_ALTERNATIVES = 2_000_000  # in all, over the rules that are fitted at other figures


class PerCase(RuleKind):
    key = "per_case"
    follows_score = False
    description = "per-case rules, each the best at figures like these"

    @property
    def name(self) -> str:
        return f"A cut-off for each {self.problem.words.one('case')}"

    @property
    def is_quick(self) -> bool:
        return self.problem.predictions.rows <= _ROWS_FOR_RANGES

    @lazy
    def leaking_columns(self) -> list[str]:
        """Those that the costs read and that give the outcome away."""
        rows = self.problem.predictions
        return [
            name_of(rows, measure)
            for measure in self.problem.measures
            if measure == measure_of(CLASS_COST) or remembered(rows, gives_outcome_away, measure)
        ]

    @property
    def is_possible(self) -> bool:
        problem = self.problem
        has_chances = problem.sweep.has_both_classes or problem.has_probabilities
        has_terms = problem.has_score and problem.prices is not None
        return has_terms and has_chances and not self.leaking_columns

    @property
    def is_relevant(self) -> bool:
        """Without a cost that reads a column, this rule is only another threshold."""
        return bool(self.problem.measures) or self.problem.scenario.rule == self.key

    @lazy
    def fitted(self) -> Point | None:
        """Fitted to a capacity and a budget, so it may break any other limit."""
        if not (self.problem.scenario.is_priced and self.is_possible):
            return None
        return remembered(self, PerCase._fitted, self._needs_curve)

    @property
    def offer(self) -> Point | None:
        """The rule that choosing this kind gives. None unless it meets every limit."""
        point = self.fitted
        return point if point and self.problem.limits.allow(point.totals) else None

    @lazy
    def on_raw_scores(self) -> Point | None:
        """With the scores taken as the probabilities that they claim to be."""
        problem = self.problem
        has_sizes = problem.measures or problem.predictions.amount is not None
        if problem.has_probabilities and has_sizes and self.is_possible:
            return remembered(self, PerCase._fitted, False)
        return None

    @property
    def optimism(self) -> float:
        """How much more the offer costs on held-out cases than on this file."""
        if self.offer is None or not self._is_cross_validated:
            return 0.0
        held_out = remembered(self, PerCase._held_out_cost, self._needs_curve)
        return round_sum(held_out - (self.offer.cost or 0))

    def fit(self, prices: LinearForm, limits: Limits) -> Point | None:
        return self._fit(self._needs_curve, prices, limits)

    def own_best(self, proposal: Scenario, limits: Limits) -> Point | None:
        """Whether a curve is cheaper depends on the costs, so it is judged at the proposal's."""
        problem = self.problem
        theirs = problem.scenario.with_costs_of(proposal)
        curved = remembered(problem.predictions, _needs_curve_at, theirs)
        return self._fit(curved, losses_of(proposal), limits)

    def _fit(self, curved: bool, prices: LinearForm, limits: Limits) -> Point | None:
        # A rule has one charge on spending, so it is fitted to the figures that spend most.
        everything = self.problem.flag_everything.totals
        for spend in sorted((limits.spend, *limits.others_spend), key=lambda f: -f.at(everything)):
            alone = limits.changed(spend=spend, others_spend=())
            point = self._fitted(curved, prices, alone)
            if limits.allow(point.totals):
                return point
        return None

    def refit(self) -> Fit:
        return self._refit(self._needs_curve)

    def alternatives(self) -> Alternatives:
        problem = self.problem
        most = min(32, _ROWS_FOR_ALTERNATIVES // problem.predictions.rows)
        points = [
            self._fitted(self._needs_curve, prices_of(other), problem.limits.seen_by(other))
            for other in self.other_figures(most)
        ]
        return Alternatives(
            points=[*points, problem.flag_nothing, problem.flag_everything],
            description=self.description,
        )

    def method(self) -> str:
        policy, words = self.fitted and self.fitted.policy, self.problem.words
        assert isinstance(policy, ByGain)
        said = (
            f"Each {words.one('case')} gets the choice with the least expected cost, from its "
            f"chance of being {a(words.one('positive'))} and its own figures. That chance "
        )
        if policy.curve:
            said += "comes from the score, through a logistic curve fitted to this file."
        else:
            said += "is taken from the score, so the rule is only as good as the score is as a "
            said += "probability."
        charges = {"capacity": policy.capacity_charge, "budget": policy.budget_charge}
        if scarce := listed([f"the {name}" for name, charge in charges.items() if charge]):
            said += f" A charge on {scarce} was raised until the rule fitted this file."
        return said

    def _unfitted(self, curved: bool) -> ByGain:
        problem = self.problem
        rows, sweep, actions = problem.predictions, problem.sweep, problem.limits.actions
        curve = sweep.remembered(per_case.curve_of, problem.has_probabilities) if curved else None
        return ByGain(
            problem.score,
            problem.actions,
            stakes=per_case.stakes_of(LinearForm(), actions),
            least=(None,) * (2 * actions - 1),
            # Short enough to copy out. A curve is fitted at the prevalence, and needs no shift.
            odds=1.0 if curve else float(f"{sweep.scales[0] / sweep.scales[1]:.6g}"),
            curve=curve,
            amount=rows.columns.get("amount") or AMOUNT,
            missing_amount=remembered(rows, _missing_amount),
        )

    def _fitted(
        self, curved: bool, prices: LinearForm | None = None, limits: Limits | None = None
    ) -> Point:
        """For some prices and limits, by default the scenario's own."""
        problem = self.problem
        read, sweep = problem.predictions, problem.sweep
        prices = prices or problem.prices or LinearForm()
        columns = partial(values_of, read)
        rows = per_case.Rows(read.actual, read.model.values, read.mass, sweep.scales, columns)
        found = per_case.fitted(self._unfitted(curved), rows, prices, limits or problem.limits)
        policy, choices = per_case.cleared(found, rows)
        policy = replace(policy, typical=_typical(read, policy))
        ledger = policies.by_choices(read, choices, sweep, problem.measures, bool(problem.actions))
        return problem.priced(policy, ledger)

    def _refit(self, curved: bool) -> Fit:
        problem = self.problem
        prices, scales = problem.prices or LinearForm(), problem.sweep.scales
        return fit_per_case(
            self._unfitted(curved), scales, problem.measures, prices, problem.limits
        )

    @property
    def _is_cross_validated(self) -> bool:
        """On more cases, the optimism of fitting a curve and two charges is negligible."""
        problem = self.problem
        return has_enough(problem.sweep) and problem.predictions.cases <= _MOST_TO_CROSS_VALIDATE

    def _held_out_cost(self, curved: bool) -> float:
        problem = self.problem
        has_nothing_to_fit = not (curved or problem.limits.each)
        cv = cross_validation(problem.predictions, problem.measures, once=has_nothing_to_fit)
        repeats = cross_val_predict(self._refit(curved), cv)
        prices = problem.prices or LinearForm()
        return mean_priced(cv.predictions, prices, problem.sweep.scales, repeats).total

    @property
    def _is_miscalibrated(self) -> bool:
        return sweep_of(self.problem.predictions).remembered(calibration).is_off

    @lazy
    def _needs_curve(self) -> bool:
        """Always for scores that are not probabilities, and otherwise where it is cheaper."""
        problem = self.problem
        if not problem.has_probabilities:
            return True
        # Unless this kind is asked for, it is only a comparison, and not worth loading a library.
        if problem.scenario.rule != self.key and not self._is_miscalibrated:
            return False
        if self._is_cross_validated:
            costs = [remembered(self, PerCase._held_out_cost, curved) for curved in (True, False)]
        elif has_enough(problem.sweep) and self._is_miscalibrated:
            costs = [
                remembered(self, PerCase._fitted, curved).cost or 0 for curved in (True, False)
            ]
        else:
            return False
        return costs[0] < costs[1]


def _needs_curve_at(predictions: Predictions, scenario: Scenario) -> bool:
    return PerCase(Problem(predictions, scenario))._needs_curve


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

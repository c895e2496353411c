"""Rules that follow the order of the scores: one threshold, or one for each of two actions."""

import numpy as np

from metrics_core.analysis.choose import search
from metrics_core.analysis.choose.fitting import fit_cuts
from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.sweep import sweep_of
from metrics_core.analysis.ranking.thinning import thinned
from metrics_core.analysis.uncertainty.cross_validation import Fit
from metrics_core.evaluation.binary.kinds.base import Alternatives, RuleKind
from metrics_core.formats import count

_THRESHOLDS = 2000  # that the live sliders try
_GRID = 56  # cuts, of which every pair is a candidate


class Cuts(RuleKind):
    key = "threshold"
    follows_score = True

    def fit(self, prices: LinearForm, limits: Limits) -> Point | None:
        found = search.cheapest(self.problem.sweep, prices, limits)
        return self.problem.point_of(found) if found else None

    def totals_for(self, prices: LinearForm, limits: Limits) -> Ledger:
        return search.lowest(self.problem.sweep, prices, limits)

    def refit(self) -> Fit:
        problem = self.problem
        prices = problem.prices or LinearForm()
        return fit_cuts(problem.sweep.scales, problem.measures, prices, problem.limits)

    @property
    def _scores(self) -> str:
        every = sweep_of(self.problem.predictions, self.problem.measures)  # not a pooled one
        return f"the file's {count(len(every) - 1)} distinct scores"

    @property
    def _picking(self) -> str:
        scenario = self.problem.scenario
        if scenario.is_priced:
            within = " within the limits" if scenario.has_limits else ""
            return f"The best in money{within} is recommended; in a tie, the one that flags fewest."
        if not scenario.has_limits:
            return "No costs or limits are given, so none is recommended."
        if self.problem.actions and scenario.has_floors:
            return "With no costs, the limits decide, leaving the fewest cases between the cuts."
        return "No costs are given, so the limits alone decide."


class OneCut(Cuts):
    name = "One threshold"

    def alternatives(self) -> Alternatives:
        return Alternatives((self.problem.sweep.remembered(thinned, _THRESHOLDS),))

    def method(self) -> str:
        if not self.problem.has_score:
            return (
                "There are three rules: as predicted, flag nothing and flag everything. "
                f"{self._picking}"
            )
        return (
            f"Any of {self._scores} can be the threshold, or nothing can be flagged. The search is "
            f"exact over all of those. Equal scores are never split. {self._picking}"
        )


class TwoCuts(Cuts):
    name = "Two cuts on the score"

    def alternatives(self) -> Alternatives:
        """A grid, the pairs that just fill a capacity, and the best pairs at other figures."""
        sweep, limits = self.problem.sweep, self.problem.limits
        grid = np.union1d(thinned(sweep, _GRID), [0, len(sweep) - 1])
        pairs = {(int(first), int(second)) for first in grid for second in grid if second <= first}
        if limits.capacity is not None:
            flagged, starts = sweep.totals().flagged, thinned(sweep, 600)
            ends = np.searchsorted(flagged, flagged[starts] + limits.capacity, "right") - 1
            pairs |= set(zip(ends.tolist(), starts.tolist(), strict=True))
        for prices in self.other_prices(40):
            if found := search.cheapest(sweep, prices, limits):
                pairs.add((sweep.step_at(found), sweep.step_at(found.rule_in)))
        return Alternatives(tuple(np.array(sorted(pairs)).T), description="pairs of cuts")

    def method(self) -> str:
        return (
            f"Any two of {self._scores} can be the cuts, and either band can be empty. The search "
            f"is exact over all those pairs. Equal scores are never split. {self._picking}"
        )

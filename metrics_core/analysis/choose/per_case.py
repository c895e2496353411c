"""Fitting the rule that gives each case the choice with the least expected cost."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.ranking.forms import LinearForm, for_each
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.analysis.ranking.thinning import thinned
from metrics_core.decimals import shortest
from metrics_core.measures import CASES
from metrics_core.policy import ByGain, Curve, Stake
from metrics_core.policy.gains import Columns
from metrics_core.predictions import Floats

_CURVE_POINTS = 1500


@dataclass(frozen=True, eq=False)
class Rows:
    """The cases that a rule is fitted to."""

    actual: Any
    scores: Floats
    mass: Floats | None  # what each row stands for, before `scales`. None: one case
    scales: tuple[float, float]
    columns: Columns

    def some(self, rows: Any) -> "Rows":
        column = cache(lambda measure: self.columns(measure)[rows])
        mass = None if self.mass is None else self.mass[rows]
        return Rows(self.actual[rows], self.scores[rows], mass, self.scales, column)

    @property
    def weights(self) -> Floats:
        scales = np.where(self.actual, *self.scales)
        return scales if self.mass is None else scales * self.mass

    def changes(self, form: LinearForm, action: int) -> Floats:
        """What an action adds to a form, for each row as it turned out."""
        each = (for_each(form.change(side, 0, action), self.columns) for side in (True, False))
        return np.where(self.actual, *each) * self.weights


def stakes_of(prices: LinearForm, actions: int) -> tuple[Stake, ...]:
    def terms(positive: bool, action: int, sign: float) -> Any:
        rates = prices.change(positive, 0, action).items()
        return tuple((measure, float(f"{sign * rate:.15g}")) for measure, rate in rates)

    return tuple(Stake(terms(True, n, -1), terms(False, n, 1)) for n in range(1, actions + 1))


def curve_of(sweep: Sweep, of_odds: bool) -> Curve:
    """A logistic regression. Among many scores, close neighbours are pooled first."""
    from sklearn.linear_model import LogisticRegression  # slow to import

    steps = thinned(sweep, _CURVE_POINTS)
    totals = sweep.totals(steps)
    hits, cases = np.diff(totals.tp), np.diff(totals.flagged)
    x = sweep.turned(sweep.last_key((steps[:-1] + steps[1:] + 1) // 2))
    if of_odds:
        x = np.clip(x, *Curve(0, 1, True).span)
        x = np.log(x / (1 - x))
    centre = float(np.average(x, weights=cases))
    spread = float(np.sqrt(np.average((x - centre) ** 2, weights=cases))) or 1.0
    design = np.column_stack([np.ones(len(x)), (x - centre) / spread])
    # The weights add up to so much that the default penalty only keeps the curve finite where the
    # classes do not overlap. The intercept is a column, so that the penalty covers it too.
    weights = np.r_[hits, np.maximum(cases - hits, 0.0)] * (1e7 / cases.sum())
    model = LogisticRegression(solver="newton-cholesky", tol=1e-10, fit_intercept=False)
    model.fit(np.tile(design, (2, 1)), np.repeat([1, 0], len(x)), weights)
    intercept, slope = model.coef_[0]
    slope = float(f"{slope / spread:.6g}")
    return Curve(round(float(intercept - slope * centre), 6), slope, of_odds)


def _tolerance(rule: ByGain) -> float:
    """Break-even cases are acted on, also when rounding leaves their gain a little under zero."""
    fixed = (r for stake in rule.stakes for m, r in (*stake.benefit, *stake.harm) if m == CASES)
    return 1e-13 * sum(map(abs, fixed))


def _within_capacity(rule: ByGain, gains: list[Floats], mass: Floats, most: float | None) -> ByGain:
    """The least charge on the first action that brings it within the capacity. Ties stay whole."""
    free = -_tolerance(rule)
    charge: float | None = free
    margins = gains[0] - np.maximum(gains[1], 0.0) if len(gains) == 2 else gains[0]
    if most is not None and len(wanted := np.flatnonzero(margins >= free)):
        order = wanted[np.argsort(-margins[wanted])]
        fit = np.searchsorted(np.cumsum(mass[order]), most * (1 + 1e-13), "right")
        if fit < len(order):
            first_out, taken = margins[order[fit]], margins[order[:fit]]
            last_in = taken.min(where=taken > first_out, initial=np.inf)
            charge = 0.0 - shortest(-last_in, -first_out) if np.isfinite(last_in) else None
    least = (charge, free, charge) if len(gains) == 2 else (charge,)
    return replace(rule, least=least, capacity_charge=charge and max(0.0, charge))


def fitted(blank: ByGain, rows: Rows, prices: LinearForm, limits: Limits) -> ByGain:
    """`blank` says how a score becomes a chance. Charges rise until the rule fits these rows."""
    rule = replace(blank, stakes=stakes_of(prices, limits.actions))
    ceilings = {limit.key: limit.value for limit in limits.each}
    capacity, budget = ceilings.get("capacity"), ceilings.get("budget")
    if capacity is None and budget is None:
        return _within_capacity(rule, [np.zeros(0)] * limits.actions, np.zeros(0), None)
    gains = rule.gains(rows.scores, rows.columns)
    unspent = 0.0
    if all(cell.choice for cell in limits.spend.terms):  # a charge then only ever takes cases out
        wanted = np.flatnonzero(np.max(gains, axis=0) >= -_tolerance(rule))
        rows, gains = rows.some(wanted), [gain[wanted] for gain in gains]
    else:
        idle = (for_each(limits.spend.rates(0, side), rows.columns) for side in (True, False))
        unspent = float(np.where(rows.actual, *idle) @ rows.weights)
    mass = rows.weights
    if budget is None:
        return _within_capacity(rule, gains, mass, capacity)
    # An action's "gain" in spending is what it is expected to spend, with a minus.
    savings = replace(rule, stakes=stakes_of(limits.spend, limits.actions))
    expected = savings.gains(rows.scores, rows.columns)
    spent = [rows.changes(limits.spend, action + 1) for action in range(limits.actions)]

    def fits(charge: float) -> bool:
        net = [gain + charge * part for gain, part in zip(gains, expected, strict=True)]
        choices = _within_capacity(rule, net, mass, capacity).chosen(net)
        total = sum(float(cost @ (choices == n)) for n, cost in enumerate(spent, 1))
        return unspent + total <= budget * (1 + 1e-13)

    charge = _least_charge(fits)
    stakes = stakes_of(prices + limits.spend * charge, limits.actions)
    rule = replace(rule, stakes=stakes, budget_charge=charge)
    return _within_capacity(rule, rule.gains(rows.scores, rows.columns), mass, capacity)


def _least_charge(fits: Any) -> float:
    """To six figures, so that it can be copied."""
    if fits(0.0):
        return 0.0
    low, high = 1e-6, 1e9
    while (middle := float(f"{(low * high) ** 0.5:.6g}")) not in (low, high):
        low, high = (low, middle) if fits(middle) else (middle, high)
    return high


def cleared(rule: ByGain, rows: Rows) -> tuple[ByGain, Any]:
    """With each least gain moved off the cases' own gains, and the choices, which stay the same.

    A database may hold the columns in 32 bits, so the room is what that could move a gain by.
    """
    gains = rule.gains(rows.scores, rows.columns)
    largest = {m: max(rows.columns(m).max(), -rows.columns(m).min()) for m in rule.measures}
    sizes = [sum(abs(r) * largest.get(m, 1.0) for m, r in stake.swing) for stake in rule.stakes]
    room = 1e-6 * max(*sizes, 1e-9)
    compared = [*gains, gains[0] - gains[-1]] if len(gains) == 2 else gains
    least = [
        None if value is None else _clear_of(gain, value, room)
        for gain, value in zip(compared, rule.least, strict=True)
    ]
    return replace(rule, least=tuple(least)), rule.chosen(gains)


def _clear_of(gains: Floats, least: float, room: float) -> float:
    near = gains[(gains > least - 4 * room) & (gains < least + 4 * room)]
    last = near.min(where=near >= least, initial=least + 4 * room)
    following = near.max(where=near < least, initial=least - 4 * room)
    margin = min(room, (last - following) / 4)
    if last - least < margin:
        return 0.0 - shortest(margin - last, 2 * margin - last)
    if least - following < margin:
        return shortest(following + margin, following + 2 * margin)
    return 0.0 if abs(least) < margin / 2 else least

"""What if the costs are wrong, and what costs would make a given threshold right."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.choose.prices import losses_of, prices_of
from metrics_core.analysis.choose.search import lowest, run_around
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.scenario import Assumption, Cost, Scenario
from metrics_core.scenario.scenario import Figure

NEAR = 1.05  # "within 5% of the best"
_FAR = 1e9  # times its present value
_HALVINGS = 12
Chooser = Callable[[LinearForm, Limits], Ledger]  # the best rule of some kind


@dataclass(frozen=True)
class CostRange:
    """How far one figure alone can move before the rule is 5% off the best, or over budget."""

    line: Cost | Assumption
    field: str  # "each" or "per_amount"; of an assumption, "value"
    low: float  # sizes, so a gain's range is positive too
    high: float  # infinite when no value is too high

    @property
    def value(self) -> float:
        return abs(getattr(self.line, self.field))


def near_best(sweep: Sweep, scenario: Scenario, limits: Limits, best: Ledger) -> tuple[int, int]:
    """The first and last step of the run around the best that costs at most 5% more."""
    losses = losses_of(scenario)
    cost = float(losses.at(best))
    return run_around(sweep, sweep.step_at(best), losses - (cost + abs(cost) * (NEAR - 1)), limits)


def ceiling_of(scenario: Scenario, figure: Figure) -> float:
    """The largest size that a figure can have."""
    holder = figure[0]
    if isinstance(holder, Cost):
        return math.inf
    is_share = any(holder.name in line.unless for line in scenario.costs)
    return 1.0 if is_share or (holder.is_rate and abs(holder.value) <= 1) else math.inf


def along(
    scenario: Scenario,
    figure: Figure,
    sign: float,
    form: Callable[[Scenario], LinearForm] = losses_of,
) -> tuple[LinearForm, LinearForm]:
    """The losses with a figure at zero, and what each unit of its size adds to them."""
    bare = replace(scenario, budget=None, costs=[replace(c, spend=False) for c in scenario.costs])
    at_zero, at_one = (form(bare.with_figure(figure, value)) for value in (0.0, sign))
    # Subtracting leaves rounding error on the other lines' cells, which a large size magnifies.
    added = (at_one - at_zero).terms.items()
    real = ((c, rate) for c, rate in added if abs(rate) > 1e-12 * abs(at_zero.terms.get(c, 0.0)))
    return at_zero, LinearForm.of(real)


def cost_ranges(
    choose: Chooser, scenario: Scenario, limits: Limits, best: Ledger
) -> list[CostRange]:
    ranges = []
    spent = {line.id for line in scenario.spending} if limits.budget is not None else set()

    def spending(trial: Scenario) -> LinearForm:
        return prices_of(trial, [line for line in trial.costs if line.id in spent])

    for figure in scenario.figures:
        value = getattr(*figure)
        forms = along(scenario, figure, sign := math.copysign(1.0, value))
        top = min(ceiling_of(scenario, figure), far := _FAR * (abs(value) or 1.0))
        walk = partial(_furthest, choose, *forms, limits, best, abs(value))
        # Most ranges end nearby, and from there the walk takes fewer rounds.
        low, high = walk(0.0), walk(near := min(top, 4 * abs(value)))
        high = walk(top) if high == near < top else high
        if (spend := along(scenario, figure, sign, spending))[1].terms:
            narrow = partial(_on_budget, choose, forms, spend, limits, best, abs(value))
            low, high = narrow(low), narrow(high)
        ranges.append(CostRange(*figure, low, high if high < far else math.inf))
    return ranges


def _on_budget(
    choose: Chooser,
    losses: tuple[LinearForm, LinearForm],
    spend: tuple[LinearForm, LinearForm],
    limits: Limits,
    ours: Ledger,
    now: float,
    end: float,
) -> float:
    """A range's end for a figure that is also spending.

    One way the rule passes the budget, and the other way the budget buys a better rule.
    """
    base, slope = (float(form.at(ours)) for form in spend)
    if base + slope * end > (budget := limits.budget or 0.0) and slope:
        return sorted([now, (budget - base) / slope, end])[1]

    def holds(size: float) -> bool:
        prices = losses[0] + losses[1] * size
        rival = choose(prices, limits.changed(spend=spend[0] + spend[1] * size))
        return bool(prices.at(ours) <= NEAR * prices.at(rival) + 1e4 * prices.tolerance(ours))

    if holds(end):
        return end
    for _ in range(_HALVINGS):
        middle = (now + end) / 2
        now, end = (middle, end) if holds(middle) else (now, middle)
    return now


def _furthest(
    choose: Chooser,
    others: LinearForm,
    part: LinearForm,
    limits: Limits,
    ours: Ledger,
    now: float,
    size: float,
) -> float:
    """Walk a figure from far out towards `now`, until the recommendation is near enough the best.

    Each round finds the rival that wins at this size, and solves for where it stops winning by 5%.
    That reaches the exact end in a few rounds.
    """
    for _ in range(100):
        prices = others + part * size
        rival = choose(prices, limits)
        slope, offset = (float(p.at(ours) - NEAR * p.at(rival)) for p in (part, others))
        if slope * size + offset <= 1e4 * prices.tolerance(ours) or not slope:
            break
        crossing = -offset / slope
        if not min(size, now) <= crossing <= max(size, now):  # only with refunds among the amounts
            return now
        size = crossing
    return size


def implied_ratio(sweep: Sweep, step: int) -> tuple[float, float] | None:
    """The costs of a miss, counted in false alarms, for which a step is as good as any near it.

    These are the slopes of the ROC curve's convex hull on either side of the step. A step that
    lies under the hull gets the one slope that passes over it.
    """
    if not sweep.has_both_classes:
        return None
    last = len(sweep) - 1
    low = 0.0 if step == 0 else _hull_slope(sweep, step - 0.5)
    high = math.inf if step == last else _hull_slope(sweep, step + 0.5)
    return low, high


def _hull_slope(sweep: Sweep, position: float) -> float:
    left, right = 0, len(sweep) - 1
    while True:
        ends = sweep.totals([left, right])
        caught, alarms = float(ends.tp[1] - ends.tp[0]), float(ends.fp[1] - ends.fp[0])
        vertex = sweep.step_at(lowest(sweep, LinearForm.counting(fn=alarms, fp=caught)))
        if not left < vertex < right:
            return alarms / caught if caught else math.inf
        left, right = (vertex, right) if vertex < position else (left, vertex)


def with_more(
    choose: Chooser, prices: LinearForm, limits: Limits, best: Ledger, key: str
) -> list[tuple[float, float]]:
    """(extra capacity or budget, what it would save) for a few round additions, while they help."""
    now: Any = getattr(limits, key)
    if now is None:
        return []
    cost = float(prices.at(best))
    extras = sorted({max(1.0, float(f"{now * share:.1g}")) for share in (0.25, 0.5, 1, 2)})
    found: list[tuple[float, float]] = []
    for extra in extras:
        saving = cost - float(prices.at(choose(prices, limits.changed(**{key: now + extra}))))
        if saving > (found[-1][1] if found else 0):
            found.append((extra, saving))
    return found

"""Cost lines added up into a form on the ledger."""

from collections.abc import Iterable, Iterator

from metrics_core.analysis.ranking.forms import LinearForm, for_each
from metrics_core.analysis.ranking.ledger import OUTCOME_CELLS, Cell
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.measures import CASES, measure_of
from metrics_core.scenario import OUTCOMES, Cost, Scenario


def cells_of(scenario: Scenario, line: Cost, field: str) -> list[Cell]:
    """The totals that one figure of a line multiplies."""
    measure = CASES if field == "each" else measure_of(line.column)
    classes = (OUTCOME_CELLS[outcome][1] for outcome in OUTCOMES[line.on])
    return [Cell(scenario.choice(line), positive, measure) for positive in classes]


def _terms(scenario: Scenario, lines: Iterable[Cost]) -> Iterator[tuple[Cell, float]]:
    for line in lines:
        for field in ("each", "per_amount"):
            rate = getattr(line, field) * scenario.factor(line)
            yield from ((cell, rate) for cell in cells_of(scenario, line, field))


def prices_of(scenario: Scenario, lines: Iterable[Cost] | None = None) -> LinearForm:
    """The cost of all the scenario's lines, or of some."""
    return LinearForm.of(_terms(scenario, scenario.costs if lines is None else lines))


def losses_of(scenario: Scenario) -> LinearForm:
    """With each gain restated as an equal loss on each of the other choices.

    That shifts every rule's cost by the same sum, and makes ratios of costs meaningful.
    """
    choices = range(3 if scenario.has_two_actions else 2)
    return LinearForm.of(
        (cell._replace(choice=choice), abs(rate))
        for cell, rate in _terms(scenario, scenario.costs)
        for choice in choices
        if (choice == cell.choice) == (rate > 0)
    )


def has_gains(scenario: Scenario) -> bool:
    """Whether `losses_of` restates anything, so that a share of it is no share of the total."""
    return any(rate < 0 for _, rate in _terms(scenario, scenario.costs))


def measures_of(*scenarios: Scenario) -> set[str]:
    """The columns that their lines read, and those that they name but have at zero for now."""
    lines = (line for scenario in scenarios for line in scenario.costs)
    return {measure_of(line.column) for line in lines if line.per_amount or line.column}


def mistake_ratio(prices: LinearForm, sweep: Sweep) -> float | None:
    """How many false alarms cost as much as one miss, for average cases."""
    if not sweep.has_both_classes:
        return None

    def flagging(positive: bool) -> float:
        side = sweep.side(positive)
        return for_each(prices.change(positive), lambda m: side.upto(m, len(side)) / side.total)

    miss, alarm = flagging(True), flagging(False)
    return float(-miss / alarm) if miss < 0 < alarm else None

"""What Python sends to the live panel for predicted numbers, and what it takes back."""

from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core.analysis.residuals import offsets
from metrics_core.evaluation import RegressionReport
from metrics_core.formats import capital
from metrics_core.present.outcomes import MAIN, OUTCOMES
from metrics_core.present.words import regression
from metrics_core.scenario import Cost, Scenario
from metrics_core.scenario.costs import DIRECTIONS
from metrics_core.scenario.valid import LARGEST


def adjusting_data(report: RegressionReport) -> dict[str, Any]:
    """The units too low and too high at some adjustments, with Python's own answer among them."""
    values, best = report.errors.shortfalls.values, report.best_offset or 0.0
    margin = report.fit.median_error or report.fit.mae or 1.0
    ranked = values[np.linspace(0, len(values) - 1, 201).astype(np.intp)]
    around = np.linspace(min(0, best) - margin, max(0, best) + margin, 41)
    tried = np.unique(np.r_[ranked, around, 0.0, best])
    under, over = offsets.units_off(report.errors, tried)
    unit = report.words.unit
    return {
        "offsets": tried.tolist(),
        "under": (under * report.scale).tolist(),
        "over": (over * report.scale).tolist(),
        "changes": [capital(regression.adjustment(offset)) for offset in tried.tolist()],
        "today": int(np.searchsorted(tried, 0.0)),
        "best": int(np.searchsorted(tried, best)),
        "margin": margin,
        "costs": vars(report.unit_costs),
        "answer": regression.recommendation(report),
        "templates": regression.TEMPLATES,
        "title": f"Total cost {report.scope}" + f" ({unit})" * bool(unit),
        "scope": report.scope,
        "unit": unit,
        "most": LARGEST / 10,
        "colours": {"main": MAIN, "best": OUTCOMES["tp"].colour},
    }


def with_unit_costs(scenario: Scenario, edits: Any) -> Scenario:
    """A control shows the sum of a direction's lines, so moving it makes them one line."""
    edits = edits if isinstance(edits, dict) else {}
    lines, before = list(scenario.costs), offsets.UnitCosts.of(scenario.costs)
    for on in DIRECTIONS:
        if on in edits and edits[on] != getattr(before, on):
            line = next((line for line in lines if line.on == on), Cost(on))
            lines = [other for other in lines if other.on != on]
            lines += [replace(line, each=edits[on])] * bool(edits[on])
    return replace(scenario, costs=tuple(lines))

"""What Python sends to the live panel for forecasts, and what it takes back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core.analysis.residuals.buffers import no_buffer
from metrics_core.analysis.residuals.unit_costs import FIXED
from metrics_core.errors import InputError
from metrics_core.evaluation import RegressionReport
from metrics_core.formats import capital
from metrics_core.present.outcomes import MAIN, OUTCOMES
from metrics_core.present.words import buffers
from metrics_core.scenario import Cost, Scenario
from metrics_core.scenario.costs import DIRECTIONS
from metrics_core.scenario.valid import LARGEST


def buffer_data(report: RegressionReport, columns: Sequence[str] = ()) -> dict[str, Any]:
    """The recommended kind's curve, with Python's own answer on it. `columns` are on offer."""
    curve, unit = report.curve, report.words.unit
    buffer = report.recommended.policy if report.recommended else no_buffer(report.predictions)
    axis, factor = buffers.AXES[buffer.kind]
    changes = (replace(buffer, value=value) for value in curve.values.tolist())
    return {
        "values": (curve.values * factor).tolist(),
        "units": {
            on: [[column, (totals * report.scale).tolist()] for column, totals in own.items()]
            for on, own in curve.units.items()
        },
        "changes": [capital(other.sentence(report.words)) for other in changes],
        "none": int(np.searchsorted(curve.values, 0.0)),
        "best": int(np.searchsorted(curve.values, buffer.value)),
        "margin": curve.margin * factor,
        "terms": [
            {"on": on, "column": column, "rate": rate}
            for on, own in report.unit_costs.rates.items()
            for column, rate in {FIXED: 0.0, **own}.items()
        ],
        "columns": list(columns),
        "answer": buffers.recommendation(report),
        "templates": buffers.TEMPLATES,
        "title": f"Total cost {report.scope} ({unit})" if unit else f"Total cost {report.scope}",
        "axis": axis,
        "scope": report.scope,
        "unit": unit,
        "most": LARGEST / 10,
        "colours": {"main": MAIN, "best": OUTCOMES["tp"].colour},
    }


def with_unit_costs(report: RegressionReport, edits: Any, *, new_columns: bool = True) -> Scenario:
    """A control shows a sum of lines, so a direction that has changed is written afresh."""
    try:
        given = {
            on: {t["column"]: t["rate"] for t in edits["terms"] if t["on"] == on and t["rate"]}
            for on in DIRECTIONS
        }
    except (KeyError, TypeError):
        raise InputError("The panel's costs could not be read. Reload the page.") from None
    amount, lines = report.predictions.columns.get("amount"), []
    for on, rates in given.items():
        if not new_columns:
            known = (FIXED, *report.unit_costs.rates[on])
            rates = {column: rate for column, rate in rates.items() if column in known}
        before = [replace(line, same_as="") for line in report.scenario.costs if line.on == on]
        if rates == report.unit_costs.rates[on]:
            lines += before
            continue
        name = before[0].name if before else ""
        for column, rate in rates.items():
            if column == FIXED:
                lines.append(Cost(on, rate, name=name))
            else:
                lines.append(Cost(on, 0, rate, name, column="" if column == amount else column))
    return replace(report.scenario, costs=tuple(lines))

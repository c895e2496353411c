"""What Python sends to the live panel, and what it takes back."""

import json
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from metrics_core.analysis.sweep import Sweep
from metrics_core.analysis.thinning import thinned
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import plain
from metrics_core.present import cost_lines, verdict
from metrics_core.present.outcomes import MAIN, OUTCOMES
from metrics_core.scenario import OUTCOMES as CHARGEABLE
from metrics_core.scenario import Scenario
from metrics_core.scenario.checks import LARGEST
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.proposal import MOST_OWN_LINES, MOST_PROJECT_LINES

_POINTS = 2000
_LIMITS = ("capacity", "min_recall", "min_precision", "volume", "period")


def rows_at(sweep: Sweep, steps: list[int]) -> dict[int, list[Any]]:
    """By step: the threshold as text, caught, false alarms, and the amounts of those two."""
    totals = sweep.totals(steps)
    columns = [totals.tp, totals.fp]
    if sweep.has_amounts:
        columns += [totals.amount("tp"), totals.amount("fp")]
    return {
        step: [plain(threshold), *(_short(value) for value in values)]
        for step, threshold, values in zip(
            steps, sweep.written(steps), np.column_stack(columns).tolist(), strict=True
        )
    }


def _short(value: float) -> float:
    return int(value) if value.is_integer() else float(f"{value:.14g}")


def _row_texts(sweep: Sweep, steps: list[int]) -> dict[int, str]:
    return {
        step: json.dumps(row, separators=(",", ":")) for step, row in rows_at(sweep, steps).items()
    }


def _thinned_rows(sweep: Sweep) -> dict[int, str]:
    return _row_texts(sweep, thinned(sweep, _POINTS).tolist())


def panel_data(report: BinaryReport, *, analyst: bool = False) -> dict[str, Any]:
    """Running totals at a selection of thresholds, with Python's own answer among them.

    The rows are JSON text, made once: encoding them on each release was most of a rerun's time.
    Only the analyst can change the limits or remove a given line, and only they see F1.
    """
    sweep, scenario, words = report.sweep, report.scenario, report.words
    points = {
        "today": report.current,
        "best": report.recommended,
        "f1": report.best_f1 if analyst and report.has_score else None,
        "capacity": report.at_capacity,
    }
    marks = {name: sweep.step_at(point.totals) for name, point in points.items() if point}
    rows = sweep.remembered(_thinned_rows)
    if marks:
        rows = rows | _row_texts(sweep, list(marks.values()))
    steps = sorted(rows)
    headline, outcome = verdict.recommendation(report)
    return {
        "rows": f"[{','.join(map(rows.__getitem__, steps))}]",
        "marks": {name: steps.index(step) for name, step in marks.items()},
        "answer": {"headline": headline, "outcome": outcome},
        "costs": [asdict(line) for line in scenario.costs],
        "limits": {key: getattr(scenario, key) for key in _LIMITS},
        "limitsInWords": "; ".join(cost_lines.limits(scenario, words, report.scope)),
        "today": verdict.short_rule(report.current) if report.current else None,
        "analyst": analyst,
        "hasScore": report.has_score,
        "scale": verdict.scale(report),
        "lower": sweep.lower_is_positive,
        "scope": report.scope,
        "unit": words.unit,
        "words": {noun: words.forms(noun) for noun in ("case", "positive", "negative", "action")},
        "subjects": {on: cost_lines.subject(on, words) for on in CHARGEABLE},
        "covers": CHARGEABLE,
        "templates": verdict.TEMPLATES,
        "outcomes": {cell: {"name": o.name, "colour": o.colour} for cell, o in OUTCOMES.items()},
        "colour": MAIN,
        "bounds": {
            "value": LARGEST / 10,
            "name": LONGEST_NAME,
            "lines": MOST_PROJECT_LINES,
            "own": MOST_OWN_LINES,
        },
    }


def with_edits(scenario: Scenario, edits: Any, *, analyst: bool = False) -> Scenario:
    """The scenario with what the panel sent, checked like any other input."""
    edits = edits if isinstance(edits, dict) else {}
    given = {"costs": edits.get("costs")}
    if analyst and isinstance(limits := edits.get("limits"), dict):
        given |= {key: limits.get(key) for key in _LIMITS}
    checked = Scenario.from_dict(given)
    return replace(scenario, **{key: getattr(checked, key) for key in given})

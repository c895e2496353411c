"""The cases behind a rule's counts, as CSV for the analyst."""

import io
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from metrics_core.analysis.ordering import Indices
from metrics_core.analysis.point import Point
from metrics_core.analysis.prices import Prices
from metrics_core.evaluation import BinaryReport
from metrics_core.present.outcomes import OUTCOMES

_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r\n])"
_NUMBER = r"^[+-]?\d+(\.\d+)?$"


def _ranking(report: BinaryReport, point: Point) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """A key that puts the first case to flag first, and which cases the rule flags."""
    predictions = report.predictions
    scores = predictions.model.values.astype(float)
    if point.rule == "per_case" and report.per_case:
        rule = report.per_case.rule
        gains = rule.gain(scores, predictions.amount)
        return -gains, gains >= (np.inf if rule.min_gain is None else rule.min_gain)
    keys = report.sweep.turned(scores)
    return keys, keys <= report.sweep.last_key(report.sweep.step_at(point.totals))


def flagged_cases(report: BinaryReport, point: Point) -> bytes:
    """Every flagged row, the most pressing first."""
    keys, flagged = _ranking(report, point)
    rows = np.flatnonzero(flagged)
    rows = rows[np.argsort(keys[rows], kind="stable")]
    names = pa.array([OUTCOMES["fp"].name, OUTCOMES["tp"].name])
    outcome = names.take(report.predictions.actual[rows].astype(np.int8))
    return _written([*_columns(report, rows), ("outcome", outcome)])


def costliest_misses(report: BinaryReport, point: Point) -> bytes:
    """Every missed row, the dearest first. A gain that was forgone counts as a cost."""
    predictions = report.predictions
    keys, flagged = _ranking(report, point)
    rows = np.flatnonzero(predictions.actual & ~flagged)
    prices = Prices.of(report.scenario.costs, gains_as_losses=True)
    amounts = np.zeros(len(rows)) if predictions.amount is None else predictions.amount[rows]
    costs = np.round(prices.each["fn"] + prices.per_amount["fn"] * amounts, 10)
    order = np.lexsort((keys[rows], -amounts, -costs))
    priced = [("cost of each miss", pa.array(costs[order]))] if report.prices else []
    return _written([*_columns(report, rows[order]), *priced])


def _columns(report: BinaryReport, rows: Indices) -> list[tuple[str, pa.Array]]:
    predictions = report.predictions
    columns = [("row", pa.array(predictions.numbers_of(rows)))]
    if (name := predictions.columns.get("id", "")) in predictions.kept:
        ids = predictions.kept[name].iloc[rows].astype("string")
        columns.append((name, pa.array(ids, pa.large_string())))
    labels = pa.array(predictions.labels)
    columns.append(("actual", labels.take(predictions.actual[rows].astype(np.int8))))
    said = predictions.model.values[rows]
    if report.has_score:
        columns.append(("score", pa.array(said)))
    else:
        columns.append(("predicted", labels.take(said.astype(np.int8))))
    for role in ("amount", "count", "weight"):
        if (values := getattr(predictions, role)) is not None:
            columns.append((role, pa.array(values[rows])))
    return columns


def _inert(cells: pa.Array) -> pa.Array:
    """An apostrophe before any text that a spreadsheet would run as a formula."""
    if not (pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)):
        return cells
    marked = pc.replace_substring_regex(cells, _FORMULA, r"'\1", max_replacements=1)
    return pc.if_else(pc.match_substring_regex(cells, _NUMBER), cells, marked)


def _written(columns: list[tuple[str, pa.Array]]) -> bytes:
    names = _inert(pa.array([name for name, _ in columns])).to_pylist()
    file = io.BytesIO()
    file.write("\ufeff".encode())  # without this mark, Excel does not read it as UTF-8
    csv.write_csv(pa.table([_inert(cells) for _, cells in columns], names), file)
    return file.getvalue()

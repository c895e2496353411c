"""The cases behind a rule's counts, as CSV for the analyst."""

import io
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.choose.prices import losses_of
from metrics_core.analysis.ranking.forms import for_each
from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.measures import CASES, column_of, values_of
from metrics_core.policy import FlagPolicy
from metrics_core.predictions import ACTUAL_CLASS, ANSWER, Predictions
from metrics_core.present.outcomes import OUTCOMES

Column = tuple[str, pa.Array]
ONLY_TOTALS = (
    "Only totals were fetched, so there are no single cases to list. Run the rule's SQL on the "
    "table."
)
_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r\n])"
_NUMBER = r"^[+-]?\d+(\.\d+)?$"


def flagged_cases(report: BinaryReport, point: Point) -> bytes:
    """Every flagged row, the most pressing first."""
    predictions = report.predictions
    keys, choices = -point.policy.priority(predictions), point.policy.choices(predictions)
    rows = np.flatnonzero(choices)
    rows = rows[np.argsort(keys[rows], kind="stable")]
    names = pa.array(report.say([OUTCOMES["fp"].name, OUTCOMES["tp"].name]))
    found = [("outcome", names.take(report.predictions.actual[rows].astype(np.int8)))]
    if actions := point.policy.actions:
        found.append(("action", pa.array(actions).take(choices[rows] - 1)))
    read = _read_by(report, point.policy, point.policy.measures, rows)
    return as_csv([*_columns(report, rows), *found, *read])


def costliest_misses(report: BinaryReport, point: Point) -> bytes:
    """Every missed row, the dearest first. A gain that was forgone counts as a cost."""
    predictions = report.predictions
    keys, choices = -point.policy.priority(predictions), point.policy.choices(predictions)
    rows = np.flatnonzero(predictions.actual & (choices == 0))
    amounts = np.zeros(len(rows)) if predictions.amount is None else predictions.amount[rows]
    rates = losses_of(report.scenario).rates(0, True)
    each = for_each(rates, lambda measure: values_of(predictions, measure)[rows])
    costs = np.round(np.broadcast_to(each, len(rows)), 10)
    order = np.lexsort((keys[rows], -amounts, -costs))
    priced = [(report.say("cost of each miss"), pa.array(costs[order]))] if report.prices else []
    read = _read_by(report, point.policy, [*point.policy.measures, *rates], rows[order])
    return as_csv([*_columns(report, rows[order]), *priced, *read])


def _as_text(predictions: Predictions, name: str, rows: Indices) -> Column:
    cells = predictions.kept[name].iloc[rows].astype("string")
    return name, pa.array(cells, pa.large_string())


def identified(predictions: Predictions, rows: Indices) -> list[Column]:
    """Each row's number in the file, and its id if there is one."""
    if predictions.is_reduced:
        raise InputError(ONLY_TOTALS)
    columns = [("row", pa.array(predictions.numbers_of(rows)))]
    if (name := predictions.columns.get("id", "")) in predictions.kept:
        columns.append(_as_text(predictions, name, rows))
    return columns


def _columns(report: BinaryReport, rows: Indices) -> list[Column]:
    predictions = report.predictions
    columns = identified(predictions, rows)
    labels = pa.array(predictions.labels)
    columns.append(("actual", labels.take(predictions.actual[rows].astype(np.int8))))
    said = predictions.model.values[rows]
    if report.has_score:
        columns.append(("score", pa.array(said)))
    else:
        columns.append(("predicted", labels.take(said.astype(np.int8))))
    if ANSWER in predictions.kept:
        columns += [_as_text(predictions, name, rows) for name in (ACTUAL_CLASS, ANSWER)]
    for role in ("amount", "count", "weight"):
        if (values := getattr(predictions, role)) is not None:
            columns.append((role, pa.array(values[rows])))
    return columns


def _read_by(
    report: BinaryReport, policy: FlagPolicy, measures: Sequence[str], rows: Indices
) -> list[Column]:
    """What else a person needs to see why a row is listed."""
    predictions, origin, columns = report.predictions, report.score.source, []
    if report.has_score and (origin.complement or origin.divisor != 1):
        scores = report.score.all_shown(predictions.model.values[rows])
        columns.append(("score on the file's scale", pa.array(scores)))
    listed = ("", predictions.columns.get("amount"))
    for measure in dict.fromkeys(measures):
        if measure != CASES and (name := column_of(measure)) not in listed:
            columns.append((name, pa.array(values_of(predictions, measure)[rows])))
    return columns + [_as_text(predictions, name, rows) for name in policy.label_columns]


def _inert(cells: pa.Array) -> pa.Array:
    """An apostrophe before any text that a spreadsheet would run as a formula."""
    if not (pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)):
        return cells
    marked = pc.replace_substring_regex(cells, _FORMULA, r"'\1", max_replacements=1)
    return pc.if_else(pc.match_substring_regex(cells, _NUMBER), cells, marked)


def as_csv(columns: list[Column]) -> bytes:
    names: list[str] = []
    for name, _ in columns:  # the file may have an "action" or an "outcome" of its own
        names.append(f"{name} ({len(names) + 1})" if name in names else name)
    names = _inert(pa.array(names)).to_pylist()
    file = io.BytesIO()
    file.write("\ufeff".encode())  # without this mark, Excel does not read it as UTF-8
    csv.write_csv(pa.table([_inert(cells) for _, cells in columns], names), file)
    return file.getvalue()

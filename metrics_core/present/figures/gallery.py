"""The figures that go with a report's outline. None holds a row number or an id."""

import plotly.graph_objects as go

from metrics_core.analysis.ranking.pooled import FEWEST
from metrics_core.evaluation import BinaryReport, MulticlassReport, RegressionReport, Report
from metrics_core.evaluation.across.rivals import model_curves
from metrics_core.present.figures import classes, errors, overlays, ranges
from metrics_core.present.figures.backtest import backtest
from metrics_core.present.words import breakdowns, multiclass
from metrics_core.present.words.backtest import TITLE

Titled = list[tuple[str, go.Figure]]


def _regression(report: RegressionReport, single_cases: bool) -> Titled:
    title, cloud = "Predicted against actual", report.cloud
    if not single_cases:
        title, cloud = f"{title}, as means of {FEWEST} cases or more", report.pooled_cloud
    figures = [
        (title, errors.predicted_against_actual(report, cloud)),
        ("The errors", errors.error_distribution(report)),
    ]
    if report.unit_costs:
        figures[:0] = [
            ("Covered, by size of forecast", errors.coverage_by_size(report)),
            ("Cost at each buffer", errors.cost_by_buffer(report)),
        ]
    return figures


def _multiclass(report: MulticlassReport) -> Titled:
    size = len(report.confusion.labels)
    matrix, recall = "Confusion matrix", "Recall of each class"
    if size > classes.MOST_CLASSES:
        matrix += f" of the {classes.MOST_CLASSES} most confused classes"
    if size > ranges.MOST_CLASSES:
        recall = f"Recall of the {ranges.MOST_CLASSES} weakest classes"
    figures = [(matrix, classes.class_matrix(report)), (recall, ranges.recall_by_class(report))]
    if curves := multiclass.ranked_curves(report):
        which = "the hardest classes" if len(curves) > overlays.MOST_CURVES else "each class"
        figures += [
            (
                f"Precision and recall of {which} against the rest",
                overlays.precision_recall(curves),
            ),
            (f"ROC of {which} against the rest", overlays.roc(curves)),
        ]
    return figures


def gallery(report: Report, *, single_cases: bool = True) -> Titled:
    """Titled figures: a regression or multiclass report's own, and any task's rivals and groups."""
    figures: Titled = []
    if isinstance(report, RegressionReport):
        figures += _regression(report, single_cases)
    if isinstance(report, MulticlassReport):
        figures += _multiclass(report)
    if isinstance(report, BinaryReport) and (found := report.uncertainty.backtest):
        figures.append((TITLE, backtest(report, found)))
    if gains := ranges.gains(report):
        figures.append(("What changing the model gains", gains))
    if report.rivals and (curves := model_curves(report)):
        figures.append(("Precision and recall of each model", overlays.precision_recall(curves)))
    for whole in (*report.segments, report.periods):
        if whole and whole.overall and len(whole.slices) > 1:
            key, groups = next(iter(whole.overall)), whole.groups
            title = f"{breakdowns.name_of(key, report, whole)} by {groups.unit or groups.column}"
            figures.append((title, ranges.by_group(report, whole, key)))
    return figures

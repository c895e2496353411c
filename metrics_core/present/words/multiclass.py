"""Several classes, in words and tables."""

from collections.abc import Sequence

import numpy as np

from metrics_core.analysis.ranking.overlays import Overlay
from metrics_core.analysis.uncertainty.variance import Interval
from metrics_core.evaluation import MulticlassReport
from metrics_core.formats import (
    DASH,
    about,
    count,
    counted,
    money,
    percent,
    plain,
    price,
    ratio,
    span,
)
from metrics_core.grid import Grid
from metrics_core.present.words import savings
from metrics_core.present.words.measures import Measure


def share_range(interval: Interval | None) -> str:
    return span(interval) if interval else DASH


def quality(report: MulticlassReport) -> tuple[str, str]:
    """Recall class by class comes first: accuracy alone hides a neglected class."""
    table = report.confusion
    present = [result for result in table.classes if result.actual]
    weakest = min(present, key=lambda result: (result.recall, -result.actual))
    if weakest.recall == 1:
        return "Every prediction is right.", "Check that the two columns are not copies."
    least = f"only {percent(weakest.recall)}" if weakest.recall else "none"
    return (
        f"The model recognises {percent(table.balanced_accuracy)} of the average class, but "
        f"{least} of “{weakest.label}”."
        if (weakest.recall or 0) < (table.balanced_accuracy or 0) - 0.05
        else f"The model recognises about {percent(table.balanced_accuracy)} of each class.",
        f"It is right for {count(table.right)} of "
        f"{counted(table.total, *report.words.forms('case'))} ({percent(table.accuracy)}). "
        f"Always answering the commonest class would get {percent(table.baseline_accuracy)}.",
    )


def _fbeta_name(report: MulticlassReport) -> str:
    return f"F{plain(report.scenario.beta)}"


def headline_measures(report: MulticlassReport) -> list[Measure]:
    table, one_answer = report.confusion, "Undefined, because one column holds only one class."
    present = sum(bool(result.actual) for result in table.classes)
    return [
        Measure(
            "Balanced accuracy",
            percent(table.balanced_accuracy, 1),
            f"guessing: {percent(1 / present, 1)}",
            "The share of each class that is recognised, with every class counting the same.",
        ),
        Measure(
            f"Macro {_fbeta_name(report)}",
            ratio(table.average("fbeta")),
            f"always the commonest: {ratio(report.constant_answer.average('fbeta'))}",
            "Precision and recall in one number, averaged over the classes.",
        ),
        Measure(
            "MCC",
            ratio(table.mcc),
            "guessing: 0",
            one_answer if table.mcc is None else "How closely answers follow the truth, up to 1.",
        ),
        Measure(
            "Kappa",
            ratio(table.kappa),
            "guessing: 0",
            one_answer if table.kappa is None else "Agreement beyond what chance gives, up to 1.",
        ),
        Measure(
            "Accuracy",
            percent(table.accuracy, 1),
            f"always the commonest: {percent(table.baseline_accuracy, 1)}",
            f"The share of all {report.words.many('case')} that get the right answer.",
            f"95% range {share_range(report.accuracy_interval)}",
        ),
    ]


def class_table(report: MulticlassReport) -> Grid:
    table = report.confusion
    rows = [
        [
            result.label,
            *(count(n) for n in (result.actual, result.predicted, result.right)),
            percent(result.precision),
            percent(result.recall),
            share_range(interval),
            ratio(result.fbeta),
        ]
        for result, interval in zip(table.classes, report.recall_intervals, strict=True)
    ]
    for name, weighted in (("Macro average", False), ("Weighted average", True)):
        precision, recall, fbeta = (
            table.average(key, weighted=weighted) for key in ("precision", "recall", "fbeta")
        )
        rows.append([name, "", "", "", percent(precision), percent(recall), "", ratio(fbeta)])
    head = ["Class", "Actual", "Predicted", "Right", "Precision", "Recall", "Recall, 95% range"]
    return Grid([*head, _fbeta_name(report)], rows)


def commonest_mistake(report: MulticlassReport) -> str:
    for mistake in report.confusion.mistakes(1):
        return (
            f"The commonest mistake is taking “{mistake.actual}” for “{mistake.predicted}”: "
            f"{counted(mistake.cases, *report.words.forms('case'))}, or "
            f"{percent(mistake.share_of_class)} of that class."
        )
    return "The model confuses no class with another."


def mistake_table(report: MulticlassReport, *, by_cost: bool = False) -> Grid:
    prices = report.class_prices
    shown = report.confusion.mistakes(10, prices, by_cost=by_cost)
    rows = [
        [m.actual, m.predicted, count(m.cases), percent(m.share_of_class)]
        + ([] if prices is None else [money(m.cost, report.words.unit)])
        for m in shown
    ]
    if by_cost and prices is not None:  # all else, so that the column adds up to the total
        table, unit = report.confusion, report.words.unit
        right = float((table.matrix * prices).trace())
        others = float((table.wrong * prices).sum()) - sum(m.cost or 0 for m in shown)
        if abs(others) > 1e-9 * abs(report.cost or 1):
            rows.append(["Other mistakes", "", "", "", money(others, unit)])
        if right:
            rows.append(["Right answers", "", count(table.right), "", money(right, unit)])
    head = ["Actual", "Taken for", "Cases", "Share of the class"]
    return Grid(head if prices is None else [*head, "Cost"], rows, text_columns=2)


def ranked_curves(report: MulticlassReport) -> list[Overlay]:
    """Each class against the rest, the hardest to pick out first."""
    return sorted(filter(None, report.curves), key=lambda curve: curve.average_precision or 0.0)


def separation(curves: Sequence[Overlay]) -> str:
    hard, easy = curves[0], curves[-1]
    return (
        f"“{hard.name}” is the hardest class to pick out, and “{easy.name}” the easiest: average "
        f"precision {ratio(hard.average_precision, 2)} against {ratio(easy.average_precision, 2)}."
    )


def area_table(curves: Sequence[Overlay]) -> Grid:
    rows = [
        [c.name, ratio(c.roc_auc), ratio(c.average_precision), ratio(c.positive_rate)]
        for c in curves
    ]
    return Grid(["Class", "ROC AUC", "Average precision", "The same by guessing"], rows)


def costs(report: MulticlassReport) -> list[str | Grid]:
    """What any money in the report rests on: the usual price of a mistake, and each exception."""
    prices, labels, unit = report.class_prices, report.confusion.labels, report.words.unit
    if prices is None:
        return []
    is_mistake = ~np.eye(len(labels), dtype=bool)
    values, times = np.unique(prices[is_mistake], return_counts=True)
    usual = float(values[times.argmax()])
    rows = [
        [labels[actual], labels[answered], price(prices[actual, answered], unit)]
        for actual, answered in np.argwhere(prices != usual * is_mistake).tolist()
    ]
    said = f"Each mistake costs {price(usual, unit)} and a right answer nothing"
    if not rows:
        return [f"{said}."]
    return [f"{said}, except:", Grid(["Actual", "Answered", "Each costs"], rows, text_columns=2)]


def recommendation(report: MulticlassReport) -> tuple[str, str]:
    unit, scope, cheapest = report.words.unit, report.scope, report.cheapest
    if report.cost is None:
        return "Say what each kind of mistake costs, to see the total.", ""
    total = f"These predictions cost about {about(report.cost, unit)} {scope}."
    if cheapest is None:
        return total, "With a probability for each class, a cheaper answer could be chosen."
    if not cheapest.changed:
        return total, "The model's answer is already the one with the least expected cost."
    if cheapest.saving <= 0:
        return total, (
            "Choosing the class with the least expected cost does not help here: it would cost "
            f"{money(cheapest.cost, unit)}, against {money(report.cost, unit)}."
        )
    detail = (
        f"The answer changes for {counted(cheapest.changed, *report.words.forms('case'))}, and "
        f"accuracy goes from {percent(report.confusion.accuracy, 1)} to "
        f"{percent(cheapest.accuracy, 1)}. The cost falls from {money(report.cost, unit)} to "
        f"{money(cheapest.cost, unit)}. {savings.doubt(report)}"
    )
    action = "Choose the cheapest class rather than the likeliest"
    return savings.headline(report, action), detail.rstrip()

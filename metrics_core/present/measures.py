"""Metrics for reading: each with its value, its baseline and what it means here."""

from dataclasses import dataclass

from metrics_core import formats
from metrics_core.analysis.intervals import Interval
from metrics_core.analysis.metrics import METRICS
from metrics_core.analysis.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import DASH, count, percent, ratio


@dataclass(frozen=True)
class Measure:
    name: str
    value: str
    baseline: str
    meaning: str  # or, for a dash, why there is no value
    interval: str = ""
    working: str = ""


def _span(interval: Interval | None, as_share: bool) -> str:
    if interval is None or interval[0] == interval[1]:
        return ""
    low, high = (percent(end) if as_share else ratio(end) for end in interval)
    return f"95% range {low} to {high}"


def _context(key: str, point: Point, report: BinaryReport) -> tuple[str, str]:
    words, beta = report.words, report.scenario.beta
    positives, cases = words.many("positive"), words.many("case")
    chance = f"flagging as many at random: {percent(point.flagged / report.sweep.total)}"
    everything = f"flagging everything: {ratio(getattr(report.flag_everything, key))}"
    weight = "equally" if beta == 1 else f"with recall {formats.plain(beta)} times as important"
    return {
        "precision": (
            f"flagging at random: {percent(report.positive_rate)}",
            f"Of {count(point.flagged)} flagged, {count(point.tp)} are {positives}.",
        ),
        "recall": (
            chance,
            f"Of {count(point.tp + point.fn)} {positives}, {count(point.tp)} are caught.",
        ),
        "specificity": (
            f"flagging as many at random: {percent(1 - point.flagged / report.sweep.total)}",
            f"Of {count(point.tn + point.fp)} {words.many('negative')}, "
            f"{count(point.tn)} are left alone.",
        ),
        "accuracy": (
            f"always the commoner answer: {percent(report.baseline_accuracy, 1)}",
            f"The share of all {cases} that get the right answer.",
        ),
        "balanced_accuracy": ("guessing: 50%", "The mean of recall and specificity."),
        "fbeta": (everything, f"Precision and recall in one number, weighed {weight}."),
        "mcc": ("guessing: 0", "How closely flags follow the truth, from −1 to 1."),
    }[key]


def of_point(key: str, point: Point, report: BinaryReport) -> Measure:
    """One metric of a point, with its formula worked with that point's numbers."""
    metric, value = METRICS[key], getattr(point, key)
    baseline, meaning = _context(key, point, report)
    beta = formats.plain(report.scenario.beta)
    shown = percent(value, 1 if key == "accuracy" else None) if metric.is_share else ratio(value)
    cells = ("tp", "fp", "fn", "tn")
    symbols = metric.formula.format(beta="β", **{cell: cell.upper() for cell in cells})
    numbers = metric.formula.format(beta=beta, **{c: count(getattr(point, c)) for c in cells})
    return Measure(
        f"F{beta}" if key == "fbeta" else metric.name,
        shown,
        baseline,
        f"Undefined, because {metric.undefined}." if value is None else meaning,
        _span(report.intervals(point).get(key), as_share=True),
        f"{symbols}\n= {numbers}\n= {'undefined' if value is None else ratio(value, 4)}",
    )


def of_ranking(report: BinaryReport) -> list[Measure]:
    words = report.words
    why = "the file has only one class" if report.has_score else "the file has no score"
    measures = [
        (
            "ROC AUC",
            report.roc_auc,
            "guessing: 0.5",
            f"How often {formats.a(words.one('positive'))} is ranked ahead of "
            f"{formats.a(words.one('negative'))}.",
            report.roc_auc_interval,
        ),
        (
            "Average precision",
            report.average_precision,
            f"guessing: {ratio(report.positive_rate, 3 if report.positive_rate > 0.005 else 6)}",
            "The share of flags that are right, averaged over all levels of recall.",
            report.average_precision_interval,
        ),
    ]
    return [
        Measure(name, DASH, baseline, f"Undefined, because {why}.")
        if value is None
        else Measure(name, ratio(value), baseline, meaning, _span(interval, as_share=False))
        for name, value, baseline, meaning, interval in measures
    ]


def headline_measures(report: BinaryReport) -> list[Measure]:
    """Recall and precision today, the two areas, and accuracy last because it misleads."""
    now = report.current
    recall, precision, accuracy = (
        of_point(key, now, report)
        if now
        else Measure(METRICS[key].name, DASH, "", "Needs the threshold in use today.")
        for key in ("recall", "precision", "accuracy")
    )
    return [recall, precision, *of_ranking(report), accuracy]

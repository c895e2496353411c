"""Metrics for reading: each with its value, its baseline and what it means here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from metrics_core import formats
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.metrics import METRICS, Counts
from metrics_core.analysis.uncertainty.variance import Interval
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import DASH, count, percent, ratio
from metrics_core.scenario.starts import STARTS, Start

_USUAL = ("recall", "precision", "specificity", "accuracy", "balanced_accuracy", "mcc")
_OF_AUTOMATION = {
    "npv": "Accuracy when automated",
    "recall": "Wrong answers stopped",
    "precision": "Referrals needed",
    "specificity": "Right answers automated",
    "accuracy": "Cases sent the right way",
}
_UNKNOWN = "Unknown, because some scores have no outcomes."
_PLACES = {"accuracy": 1, "npv": 1, "lift": 2, "lr_positive": 2, "lr_negative": 2}


@dataclass(frozen=True)
class Measure:
    name: str
    value: str
    baseline: str
    meaning: str  # or, for a dash, why there is no value
    interval: str = ""
    working: str = ""
    also: str = ""  # its other names, as a sentence


def job_of(report: BinaryReport) -> Start:
    """The start that the scenario came from or, if it was written by hand, whose nouns it has."""
    scenario = report.scenario
    alike = (s for s in STARTS.values() if s.words.positive == scenario.words.positive)
    return STARTS.get(scenario.job or next((s.key for s in alike), ""), STARTS[""])


def own_keys(report: BinaryReport) -> tuple[str, ...]:
    """The metrics that this job looks at first."""
    return job_of(report).measures


def keys_for(report: BinaryReport) -> list[str]:
    """The metrics to show beside a confusion matrix."""
    return list(dict.fromkeys([*own_keys(report), *_USUAL]))[: len(_USUAL)]


def name_of(key: str, report: BinaryReport) -> str:
    if key == "fbeta":
        return f"F{formats.plain(report.scenario.beta)}"
    metric = METRICS[key]
    if report.words.automates and key in _OF_AUTOMATION:
        return _OF_AUTOMATION[key]
    return (job_of(report).key == "screening" and metric.clinical) or metric.name


def other_names(key: str, report: BinaryReport) -> list[str]:
    metric = METRICS[key]
    other = metric.clinical if name_of(key, report) == metric.name else metric.name
    return [*filter(None, [other if other.isupper() else other.lower()]), *metric.also]


def written(key: str, value: float | None) -> str:
    if METRICS[key].is_share:
        return percent(value, _PLACES.get(key))
    return ratio(value, _PLACES.get(key, 3))


def meaning_of(key: str, report: BinaryReport, point: Point | None = None) -> str:
    """In the user's nouns and, given a point, in its counts."""
    metric, beta = METRICS[key], report.scenario.beta
    terms = {f"{noun}s": report.words.many(noun) for noun in ("case", "positive", "negative")}
    weighed = "equally" if beta == 1 else f"with recall {formats.plain(beta)} times as important"
    if point is None or not metric.counted:
        return metric.meaning.format(**terms, weighed=weighed)
    sizes = {
        "tp": point.tp,
        "tn": point.tn,
        "flagged": point.flagged,
        "passed": point.tn + point.fn,
        "real": point.tp + point.fn,
        "others": point.tn + point.fp,
    }
    return metric.counted.format(**terms, **{name: count(size) for name, size in sizes.items()})


def _span(interval: Interval | None, write: Callable[[float], str] = ratio) -> str:
    if interval is None or interval[0] == interval[1]:
        return ""
    return f"95% range {formats.span(interval, write)}"


def of_point(key: str, point: Point, report: BinaryReport) -> Measure:
    """One metric of a point, with its formula worked with that point's numbers."""
    metric, value = METRICS[key], getattr(point, key)
    counts = Counts(point.tp, point.fp, point.fn, point.tn, report.scenario.beta)
    base = metric.compute(metric.baseline.counts(counts))
    cells = ("tp", "fp", "fn", "tn")
    symbols = metric.formula.format(beta="β", **{cell: cell.upper() for cell in cells})
    numbers = metric.formula.format(
        beta=formats.plain(counts.beta),
        **{cell: formats.fractional(getattr(point, cell)) for cell in cells},
    )
    if value is None and report.problem.unknown:
        return Measure(name_of(key, report), DASH, "", _UNKNOWN)
    others = other_names(key, report)
    base_text = written(key, base).removesuffix(".000").removesuffix(".00")
    return Measure(
        name_of(key, report),
        written(key, value),
        "" if base is None else f"{metric.baseline.name}: {base_text}",
        f"Undefined, because {metric.undefined}."
        if value is None
        else meaning_of(key, report, point),
        _span(report.uncertainty.intervals(point).get(key), partial(written, key)),
        f"{symbols}\n= {numbers}\n= {'undefined' if value is None else ratio(value, 4)}",
        f"Also called {formats.listed(others, 'or')}." if others else "",
    )


def of_ranking(report: BinaryReport) -> list[Measure]:
    words = report.words
    rate = report.model.positive_rate
    measures = [
        (
            "ROC AUC",
            report.model.roc_auc,
            "guessing: 0.5",
            f"How often {formats.a(words.one('positive'))} is ranked ahead of "
            f"{formats.a(words.one('negative'))}.",
            report.model.roc_auc_interval,
        ),
        (
            "Average precision",
            report.model.average_precision,
            f"guessing: {ratio(rate, 3 if rate > 0.005 else 6)}",
            "The share of flags that are right, averaged over all levels of recall.",
            report.model.average_precision_interval,
        ),
    ]
    return [_of_score(report, *entry) for entry in measures]


def of_separation(report: BinaryReport) -> list[Measure]:
    """KS and Gini."""
    words, area = report.words, report.model.roc_auc_interval
    gap = (
        f"The widest gap, at any threshold, between the shares of {words.many('positive')} and of "
        f"{words.many('negative')} that are flagged."
    )
    gini = "Twice the ROC AUC, less 1. A perfect ranking has 1."
    return [
        _of_score(report, "KS", report.model.ks, "guessing: near 0", gap, None),
        _of_score(
            report,
            "Gini",
            report.model.gini,
            "guessing: 0",
            gini,
            area and (2 * area[0] - 1, 2 * area[1] - 1),
        ),
    ]


def _of_score(
    report: BinaryReport,
    name: str,
    value: float | None,
    baseline: str,
    meaning: str,
    interval: Interval | None,
) -> Measure:
    if report.problem.unknown:
        return Measure(name, DASH, "", _UNKNOWN)
    if value is None:
        why = "only one class" if report.has_score else "no score"
        return Measure(name, DASH, baseline, f"Undefined, because the file has {why}.")
    return Measure(name, ratio(value), baseline, meaning, _span(interval))


def all_measures(report: BinaryReport) -> list[Measure]:
    """Those of the headline, with every measure of the ranking, for a printed report."""
    *first, last = headline_measures(report)
    more = [*of_ranking(report), *of_separation(report)] if report.has_score else []
    return [*dict.fromkeys([*first, *more]), last]


def headline_measures(report: BinaryReport, point: Point | None = None) -> list[Measure]:
    """The job's first two metrics, by default today's; the ranking; and last, accuracy."""
    now, last = point or report.current, "accuracy"
    if report.words.automates:  # whose own accuracy comes first, and a second would confuse
        now, last = point or report.recommended or now, "precision"
    needs = "Needs the threshold in use today."
    if report.predictions.earlier:  # no threshold can be given in its place
        needs = f"Needs the scores that {report.baseline.name} reads."
    *own, accuracy = (
        of_point(key, now, report) if now else Measure(name_of(key, report), DASH, "", needs)
        for key in (*own_keys(report)[:2], last)
    )
    ranking = of_separation if job_of(report).key == "lending" else of_ranking
    return [*own, *ranking(report), accuracy]

"""The findings on one binary model. Each is a function that stays silent unless it applies."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from metrics_core import formats
from metrics_core.analysis.expected import FEWEST_CASES
from metrics_core.evaluation.finding import Finding
from metrics_core.formats import count, counted, money, percent, ratio

if TYPE_CHECKING:
    from metrics_core.evaluation.binary import BinaryReport


def one_class(report: BinaryReport) -> Finding | None:
    if report.sweep.has_both_classes:
        return None
    present = "Every one" if report.predictions.positives else "None"
    return Finding(
        "one_class",
        "The file has only one class",
        f"{present} of the {count(report.predictions.cases)} {report.words.many('case')} is "
        f"'{report.predictions.positive}', so nothing shows how well the model tells the classes "
        "apart. Load a file with both outcomes before you choose a threshold.",
        "warning",
    )


def score_reversed(report: BinaryReport) -> Finding | None:
    area, interval = report.roc_auc, report.roc_auc_interval
    if area is None or area > 0.45 or (interval[1] >= 0.5 if interval else area > 0.25):
        return None
    remedy = (
        "high scores mean positive, leave out --lower-is-positive"
        if report.predictions.lower_is_positive
        else "low scores mean positive, say so with --lower-is-positive"
    )
    return Finding(
        "score_reversed",
        "The score seems to point the wrong way",
        f"ROC AUC is {ratio(area)}, clearly under the 0.5 of guessing; turned round it would be "
        f"{ratio(1 - area)}. Check that '{report.predictions.positive}' is the class to flag "
        f"(--positive). If {remedy}. Nothing has been flipped for you.",
        "warning",
    )


def limits_conflict(report: BinaryReport) -> Finding | None:
    if report.conflict is None:
        return None
    names = {
        "capacity": "a capacity of {}",
        "min_recall": "catching at least {}",
        "min_precision": "at least {} of flags being right",
    }
    asked = [
        names[key].format(count(value) if key == "capacity" else percent(value, 1))
        for key, value in report.conflict.limits.items()
    ]
    # Rounded the safe way, so that the figure can be typed in as it stands.
    nearest = [
        names[key].format(
            count(math.ceil(value - 1e-9))
            if key == "capacity"
            else percent(math.floor(value * 1000 + 1e-9) / 1000 or value, 1)
        )
        for key, value in report.conflict.nearest.items()
    ]
    remedy = "Remove a limit."
    if nearest:
        remedy = f"The nearest that can be met: {formats.listed(nearest, 'or')}."
    return Finding(
        "limits_conflict",
        "The limits cannot all be met",
        f"No threshold allows {formats.listed(asked, 'together with')}. {remedy}",
        "warning",
    )


def few_positives(report: BinaryReport) -> Finding | None:
    if not report.sweep.has_both_classes or not report.few_cases:
        return None
    sweep = report.sweep
    fewest, noun = min((sweep.negative.cases, "negative"), (sweep.positive.cases, "positive"))
    limit = (
        "No saving on new cases can be estimated" if fewest < FEWEST_CASES else "Savings are rough"
    )
    return Finding(
        "few_positives",
        "There is too little evidence to be sure",
        f"The file has only {counted(fewest, *report.words.forms(noun))}, so one more or fewer "
        f"could move the threshold a long way. {limit}. Gather more cases before you rely on it.",
        "warning",
    )


def threshold_flags_nothing(report: BinaryReport) -> Finding | None:
    now = report.current
    if now is None or (now.flagged and (now.recall is None or now.recall >= 0.05)):
        return None
    if report.has_score:
        rule = f"Today's threshold of {formats.plain(now.threshold)}"
        way = "Raise" if report.predictions.lower_is_positive else "Lower"
        remedy = f"{way} the threshold before you give up on the model."
        if report.has_probabilities and (now.threshold or 0) > 1:
            remedy = (
                "The scores run only from 0 to 1, so write a percentage as a share: 0.2 for 20%."
            )
    else:
        rule, remedy = "The model", "Export its scores, so that another threshold can be tried."
    return Finding(
        "threshold_flags_nothing",
        "Next to nothing is caught today",
        f"{rule} flags {counted(now.flagged, *report.words.forms('case'))} and catches "
        f"{count(now.tp)} of {counted(now.tp + now.fn, *report.words.forms('positive'))}. {remedy}",
        "warning",
    )


def accuracy_hides_skew(report: BinaryReport) -> Finding | None:
    now, baseline = report.current, report.baseline_accuracy
    if now is None or now.accuracy is None or not 0.8 <= baseline < 1:
        return None
    if not baseline - 0.05 <= now.accuracy <= baseline + (1 - baseline) / 3:
        return None
    if report.positive_rate < 0.5:
        answer, hidden = "nothing", f"{count(now.fn)} of {count(now.tp + now.fn)}"
        hidden += f" {report.words.many('positive')} are missed"
    else:
        answer, hidden = "everything", f"{count(now.fp)} of {count(now.fp + now.tn)}"
        hidden += f" {report.words.many('negative')} are flagged"
    return Finding(
        "accuracy_hides_skew",
        "Accuracy flatters this model",
        f"Accuracy is {percent(now.accuracy, 1)}, but flagging {answer} scores "
        f"{percent(baseline, 1)}, and {hidden} today. Judge by what is caught and what it costs.",
    )


def auc_hides_false_alarms(report: BinaryReport) -> Finding | None:
    area, average = report.roc_auc, report.average_precision
    if (
        area is None
        or average is None
        or area < 0.8
        or average >= 0.5
        or report.positive_rate > 0.1
    ):
        return None
    return Finding(
        "auc_hides_false_alarms",
        "A high ROC AUC hides many false alarms",
        f"ROC AUC is {ratio(area)}, but average precision is {ratio(average)}: with only "
        f"{percent(report.positive_rate)} {report.words.many('positive')}, most flags are false "
        "alarms. Plan the workload from the precision-recall curve.",
    )


def no_costs_given(report: BinaryReport) -> Finding | None:
    if report.scenario.is_priced:
        return None
    state = "Every cost is zero" if report.scenario.costs else "No cost has been written down"
    return Finding(
        "no_costs_given",
        "What does a mistake cost?",
        f"{state}, so no threshold is cheaper than another. Say what a miss and a false alarm "
        "cost, even roughly (--cost fn=100 --cost fp=5).",
    )


def costs_one_sided(report: BinaryReport) -> Finding | None:
    prices, limits = report.prices, report.limits
    if prices is None:
        return None
    alarm, miss = any(prices.of_flagging("fp")), prices.of_flagging("tp")
    if not alarm and any(miss) and limits.capacity is None and not limits.min_precision:
        action = formats.a(report.words.one("action"))
        gap = f"A false alarm is treated as free. Say what {action} costs, or set a capacity."
    elif alarm and min(miss) >= 0 and not limits.min_recall:
        gap = "A miss is treated as free. Say what one costs, or how much must be caught."
    else:
        return None
    return Finding("costs_one_sided", "Only one kind of mistake has a cost", gap, "warning")


def f1_disagrees_with_costs(report: BinaryReport) -> Finding | None:
    best = report.best
    if best is None or not report.has_score or (f1 := report.best_f1) is None:
        return None
    theirs, ours = report.loss(f1), report.loss(best)
    if theirs <= 1.1 * ours or theirs <= ours:
        return None
    unit = report.words.unit
    times = ""  # with gains, a ratio of the two figures shown would mean nothing
    if ours > 0 and math.isclose(ours, best.cost or 0):
        times = f" ({ratio(theirs / ours, 1)} times as much)"
    return Finding(
        "f1_disagrees_with_costs",
        "The best F1 is not the cheapest",
        f"The {'allowed ' * report.scenario.has_limits}threshold with the best F1, "
        f"{formats.plain(f1.threshold)}, costs "
        f"{money(f1.cost, unit)} against {money(best.cost, unit)} for the cheapest{times}. "
        "F1 knows nothing of your costs: choose by cost.",
    )


def not_calibrated(report: BinaryReport) -> Finding | None:
    fit = report.calibration
    if fit is None or not fit.is_off:
        return None
    worst = fit.worst
    return Finding(
        "not_calibrated",
        "The scores are not true probabilities",
        f"Where the model says about {percent(worst.predicted)}, the real rate is "
        f"{percent(worst.observed)} ({counted(worst.cases, *report.words.forms('case'))}). The "
        "cheapest threshold is still right, since it uses only the order of the scores. "
        "Recalibrate before you read a score as a chance.",
    )


_FINDINGS = (
    one_class,
    score_reversed,
    limits_conflict,
    few_positives,
    threshold_flags_nothing,
    costs_one_sided,
    no_costs_given,
    accuracy_hides_skew,
    auc_hides_false_alarms,
    f1_disagrees_with_costs,
    not_calibrated,
)


def binary_findings(report: BinaryReport) -> list[Finding]:
    return [found for look in _FINDINGS if (found := look(report))]

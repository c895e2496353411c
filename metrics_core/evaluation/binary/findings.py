"""The findings on one binary model. Each is a function that stays silent unless it applies."""

import math

from metrics_core import formats
from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.analysis.uncertainty.significance import FEWEST_CASES
from metrics_core.evaluation.binary import today
from metrics_core.evaluation.binary.limit_findings import (
    limits_conflict,
    quoted_limit,
    ties_at_the_limit,
)
from metrics_core.evaluation.binary.results import BinaryResults
from metrics_core.evaluation.finding import Finding
from metrics_core.formats import count, counted, money, percent, ratio
from metrics_core.notes import Note, Remedy

FEW = 5


def one_class(report: BinaryResults) -> Finding | None:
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


def score_reversed(report: BinaryResults) -> Finding | None:
    if not report.is_reversed:
        return None
    area, lower = report.roc_auc or 0.0, report.predictions.lower_is_positive
    side = "high" if lower else "low"
    message = Note(
        f"ROC AUC is {ratio(area)}, clearly under the 0.5 of guessing; turned round it would be "
        f"{ratio(1 - area)}. Nothing has been flipped for you.",
        Remedy(
            f"If '{report.predictions.positive}' is not the class to flag, change it", "positive"
        ),
        Remedy(f"If {side} scores mean positive, say so", "lower_is_positive", off=lower),
    )
    return Finding("score_reversed", "The score seems to point the wrong way", message, "warning")


def column_leaks_outcome(report: BinaryResults) -> Finding | None:
    if not (names := report.leaking_columns):
        return None
    return Finding(
        "column_leaks_outcome",
        "A cost column gives the outcome away",
        f"{formats.listed([f'“{name}”' for name in names])} all but tells "
        f"{report.words.many('positive')} from the rest, so it is probably filled in afterwards. "
        "It can price a threshold, but cannot be part of a rule, so no per-case rule is offered. "
        "For one, use a column that is known beforehand, such as the amount at stake.",
        "warning" if report.scenario.rule == "per_case" else "advice",
    )


def why_no_per_case(report: BinaryResults) -> str:
    rule = f"A rule for each {report.words.one('case')}"
    if (fitted := report.per_case_fitted) is None:
        return f"{rule} needs a score, costs and cases of both classes."
    broken = [
        quoted_limit(report, limit.key, limit.value)
        for limit in report.limits.each
        if not limit.is_met(fitted.point.totals)
    ]
    return (
        f"{rule} is fitted only to a capacity or a budget, and here it does not meet "
        f"{formats.listed(broken, 'or')}."
    )


def per_case_unavailable(report: BinaryResults) -> Finding | None:
    chosen = report.recommended
    if report.scenario.rule != "per_case" or not (chosen and chosen.policy.cuts):
        return None
    if report.leaking_columns:
        return None
    return Finding(
        "per_case_unavailable",
        "The per-case rule cannot be used",
        f"{why_no_per_case(report)} The cheapest cut on the score is recommended instead.",
        "warning",
    )


def outcomes_missing_where_flagged(report: BinaryResults) -> Finding | None:
    if report.today_policy is None:
        return None
    rows = report.predictions
    flagged, passed = today.without_outcome(rows, report.today_policy)
    if flagged <= passed or flagged < 5:
        return None
    known = Sample(rows.rows, rows.count).sum(report.today_policy.choices(rows) > 0)
    share = flagged / (flagged + known)
    if share < 0.05 or share < 2 * passed / max(1.0, passed + rows.cases - known):
        return None
    return Finding(
        "outcomes_missing_where_flagged",
        "Outcomes are missing where today's rule acted",
        f"{count(flagged)} of the {counted(flagged + known, *report.words.forms('case'))} flagged "
        f"today ({percent(share)}) have no outcome, against {count(passed)} of the others. They "
        "are left out, so the figures for scores like theirs are not evidence, and a rule that "
        "lets such cases through may cost far more. To find out, let a random few through.",
        "warning",
    )


def few_positives(report: BinaryResults) -> Finding | None:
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


def threshold_flags_nothing(report: BinaryResults) -> Finding | None:
    now = report.current
    if (
        now is None
        or report.today is None
        or (now.flagged and (now.recall is None or now.recall >= 0.05))
    ):
        return None
    if report.has_score:
        rule = f"Today's threshold of {formats.plain(report.shown(report.today))}"
        way = "Raise" if report.score.flags_low else "Lower"
        remedy = f"{way} the threshold before you give up on the model."
        if report.has_probabilities and report.today > 1 and report.score.source.divisor == 1:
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


def few_cases_make_the_money(report: BinaryResults) -> Finding | None:
    chosen = report.recommended
    share = report.share_of_few(chosen, FEW) if chosen and report.scenario.is_priced else None
    if share is None or share <= 0.5:
        return None
    return Finding(
        "few_cases_make_the_money",
        "A few large cases make most of the saving",
        f"Just {FEW} {report.words.many('positive')} make {percent(share)} of what the rule gains "
        "over today's. Another period may have fewer such cases, or more, so plan on the low end "
        "of the range for new cases.",
    )


def accuracy_hides_skew(report: BinaryResults) -> Finding | None:
    now, baseline = report.current, report.baseline_accuracy
    if now is None or report.today is None or now.accuracy is None or not 0.8 <= baseline < 1:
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


def auc_hides_false_alarms(report: BinaryResults) -> Finding | None:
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
        f"{percent(report.positive_rate)} {report.words.many('positive')}, catching most of them "
        "brings many false alarms. Plan the workload from the precision-recall curve.",
    )


def no_costs_given(report: BinaryResults) -> Finding | None:
    by_limits = report.scenario.has_limits and (report.scenario.job or report.actions)
    if report.scenario.is_priced or by_limits:
        return None
    state = "Every cost is zero" if report.scenario.costs else "No cost has been written down"
    return Finding(
        "no_costs_given",
        "What does a mistake cost?",
        Note(
            f"{state}, so no threshold is cheaper than another.",
            Remedy("Say roughly what a miss costs", "cost", "fn=100"),
            Remedy("Say what a false alarm costs", "cost", "fp=5"),
        ),
    )


def costs_one_sided(report: BinaryResults) -> Finding | None:
    if gap := report.one_sided_actions:
        return Finding("costs_one_sided", "Only one kind of mistake counts", gap, "warning")
    prices, limits = report.prices, report.limits
    if prices is None:
        return None
    alarm, miss = prices.change(False), prices.change(True).values()
    pushes = any(limit.kind.opposes_misses for limit in limits.each)
    restrains = any(limit.kind.opposes_false_alarms for limit in limits.each)
    if not alarm and miss and not restrains:
        action = formats.a(report.words.one("action"))
        gap = f"A false alarm is treated as free. Say what {action} costs, or set a capacity."
    elif alarm and min(miss, default=0) >= 0 and not pushes and not report.actions:
        gap = "A miss is treated as free. Say what one costs, or how much must be caught."
        if any(prices.rates(0, True).values()):
            action = formats.a(report.words.one("action"))
            gap = f"A miss costs no more than {action}, so flagging never pays. Check both figures."
    else:
        return None
    return Finding("costs_one_sided", "Only one kind of mistake has a cost", gap, "warning")


def f1_disagrees_with_costs(report: BinaryResults) -> Finding | None:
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
        f"{f1.policy.label}, costs "
        f"{money(f1.cost, unit)} against {money(best.cost, unit)} for the cheapest{times}. "
        "F1 knows nothing of your costs: choose by cost.",
    )


def not_calibrated(report: BinaryResults) -> Finding | None:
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
    ties_at_the_limit,
    outcomes_missing_where_flagged,
    per_case_unavailable,
    column_leaks_outcome,
    few_positives,
    threshold_flags_nothing,
    costs_one_sided,
    no_costs_given,
    few_cases_make_the_money,
    accuracy_hides_skew,
    auc_hides_false_alarms,
    f1_disagrees_with_costs,
    not_calibrated,
)


def binary_findings(report: BinaryResults) -> list[Finding]:
    return [found for look in _FINDINGS if (found := look(report))]

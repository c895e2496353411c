"""The findings on one binary model. Each is a function that stays silent unless it applies."""

import math

from metrics_core import formats
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.analysis.uncertainty.significance import FEWEST_CASES
from metrics_core.evaluation.binary import today
from metrics_core.evaluation.binary.choice import Choice
from metrics_core.evaluation.binary.limit_findings import (
    limits_conflict,
    ties_at_the_limit,
)
from metrics_core.evaluation.binary.missing_outcomes import outcomes_missing_by_score
from metrics_core.evaluation.binary.model import ModelQuality
from metrics_core.evaluation.binary.problem import Problem
from metrics_core.evaluation.binary.uncertainty import Uncertainty
from metrics_core.evaluation.finding import Finding
from metrics_core.formats import count, counted, money, percent, ratio
from metrics_core.notes import Note, Remedy
from metrics_core.scenario import Words
from metrics_core.scenario.costs import CLASS_COST

FEW = 5


def column_leaks_outcome(choice: Choice) -> Finding | None:
    problem = choice.problem
    names = choice.per_case.leaking_columns
    if not names or (names == [CLASS_COST] and problem.scenario.rule != "per_case"):
        return None
    return Finding(
        "column_leaks_outcome",
        "A cost column gives the outcome away",
        f"{formats.listed([f'“{name}”' for name in names])} all but tells "
        f"{problem.words.many('positive')} from the rest, so it is probably filled in afterwards. "
        "It can price a threshold, but cannot be part of a rule, so no per-case rule is offered. "
        "For one, use a column that is known beforehand, such as the amount at stake.",
        "warning" if problem.scenario.rule == "per_case" else "advice",
    )


def per_case_unavailable(choice: Choice) -> Finding | None:
    per_case = choice.per_case
    if choice.problem.scenario.rule != per_case.key or choice.kind is per_case:
        return None
    if choice.recommended is None or per_case.leaking_columns:
        return None
    rule = f"A rule for each {choice.problem.words.one('case')}"
    why = f"{rule} needs a score and costs."
    if per_case.fitted:
        broken = choice.limits_broken_by(per_case.fitted)
        why = f"{rule} is fitted only to a capacity or a budget, and here misses {broken}."
    return Finding(
        "per_case_unavailable",
        "The per-case rule cannot be used",
        f"{why} The cheapest cut on the score is recommended instead.",
        "warning",
    )


def outcomes_missing_where_flagged(problem: Problem) -> Finding | None:
    if problem.baseline_policy is None:
        return None
    rows = problem.predictions
    flagged, passed = today.without_outcome(rows, problem.baseline_policy)
    if flagged <= passed or flagged < 5:
        return None
    known = Sample(rows.rows, rows.count).sum(problem.baseline_policy.choices(rows) > 0)
    share = flagged / (flagged + known)
    if share < 0.05 or share < 2 * passed / max(1.0, passed + rows.cases - known):
        return None
    return Finding(
        "outcomes_missing_where_flagged",
        f"Outcomes are missing where {problem.baseline.rule} acts",
        f"{count(flagged)} of the {counted(flagged + known, *problem.words.forms('case'))} flagged "
        f"{problem.baseline.when} ({percent(share)}) have no outcome, against {count(passed)} of "
        "the others. They are left out, so the figures for scores like theirs are not evidence, "
        "and a rule that lets such cases through may cost far more. "
        "To find out, let a random few through.",
        "warning",
    )


def backtest_fell_short(problem: Problem, uncertainty: Uncertainty) -> Finding | None:
    if not (found := uncertainty.backtest) or not found.short:
        return None
    short, words = found.short, problem.words
    per_1000 = 1000 / sum(period.cases for period in short)
    promised = per_1000 * sum(period.promised for period in short)
    realised = per_1000 * sum(period.realised for period in short)
    first, last = short[0].period, short[-1].period
    when = f"for {first}" if first == last else f"for each period from {first} to {last}"
    return Finding(
        "backtest_fell_short",
        "Later periods saved less than was promised",
        f"Chosen this way {when}, from the {words.many('case')} before it, the rule promised "
        f"about {formats.about(promised, words.unit)} per 1,000 {words.many('case')} and "
        f"{'saved' if realised >= 0 else 'lost'} about {formats.about(abs(realised), words.unit)}. "
        "The seasons or a trend are at work, so do not count on the saving: decide on the periods "
        "that are most like the next one.",
        "warning",
    )


def few_positives(choice: Choice) -> Finding | None:
    problem = choice.problem
    if not problem.sweep.has_both_classes or not choice.model.few_cases:
        return None
    sweep = problem.sweep
    fewest, noun = min((sweep.negative.cases, "negative"), (sweep.positive.cases, "positive"))
    limit = (
        "No saving on new cases can be estimated" if fewest < FEWEST_CASES else "Savings are rough"
    )
    return Finding(
        "few_positives",
        "There is too little evidence to be sure",
        f"The file has only {counted(fewest, *problem.words.forms(noun))}, so one more or fewer "
        f"could move the threshold a long way. {limit}. Gather more cases before you rely on it.",
        "warning",
    )


def threshold_flags_nothing(problem: Problem) -> Finding | None:
    now, threshold, words = problem.current, problem.baseline_threshold, problem.words
    if now is None or threshold is None:
        return None
    if now.flagged and (now.recall is None or now.recall >= 0.05):
        return None
    rule, remedy = "The model", "Export its scores, so that another threshold can be tried."
    if problem.has_score:
        rule = formats.capital(problem.baseline.name)
        if problem.baseline.is_today:
            rule = f"Today's threshold of {formats.plain(problem.score.shown(threshold))}"
        way = "Raise" if problem.score.flags_low else "Lower"
        remedy = f"{way} the threshold before you give up on the model."
        if problem.has_probabilities and threshold > 1 and problem.score.source.divisor == 1:
            remedy = (
                "The scores run only from 0 to 1, so write a percentage as a share: 0.2 for 20%."
            )
    return Finding(
        "threshold_flags_nothing",
        f"Next to nothing is caught {problem.baseline.when}",
        f"{rule} flags {counted(now.flagged, *words.forms('case'))} and catches "
        f"{count(now.tp)} of {counted(now.tp + now.fn, *words.forms('positive'))}. {remedy}",
        "advice" if problem.baseline.is_assumed else "warning",
    )


def few_cases_make_the_money(choice: Choice, uncertainty: Uncertainty) -> Finding | None:
    problem = choice.problem
    chosen = choice.recommended
    share = uncertainty.share_of_few(chosen, FEW) if chosen and problem.scenario.is_priced else None
    if share is None or share <= 0.5:
        return None
    return Finding(
        "few_cases_make_the_money",
        "A few large cases make most of the saving",
        f"Just {FEW} {problem.words.many('positive')} make {percent(share)} of what the rule gains "
        f"over {problem.baseline.rule}. Another period may have fewer such cases, or more, so plan "
        "on the low end of the range for new cases.",
    )


def accuracy_hides_skew(choice: Choice) -> Finding | None:
    problem = choice.problem
    now, baseline = problem.current, choice.model.baseline_accuracy
    if (
        now is None
        or problem.baseline_threshold is None
        or now.accuracy is None
        or not 0.8 <= baseline < 1
    ):
        return None
    if not baseline - 0.05 <= now.accuracy <= baseline + (1 - baseline) / 3:
        return None
    if choice.model.positive_rate < 0.5:
        answer, hidden = "nothing", f"{count(now.fn)} of {count(now.tp + now.fn)}"
        hidden += f" {problem.words.many('positive')} are missed"
    else:
        answer, hidden = "everything", f"{count(now.fp)} of {count(now.fp + now.tn)}"
        hidden += f" {problem.words.many('negative')} are flagged"
    return Finding(
        "accuracy_hides_skew",
        "Accuracy flatters this model",
        f"Accuracy is {percent(now.accuracy, 1)}, but flagging {answer} scores "
        f"{percent(baseline, 1)}, and {hidden} {problem.baseline.when}. Judge by what is "
        "caught and what it costs.",
    )


def auc_hides_false_alarms(model: ModelQuality, words: Words) -> Finding | None:
    area, average = model.roc_auc, model.average_precision
    if area is None or average is None or area < 0.8 or average >= 0.5 or model.positive_rate > 0.1:
        return None
    return Finding(
        "auc_hides_false_alarms",
        "A high ROC AUC hides many false alarms",
        f"ROC AUC is {ratio(area)}, but average precision is {ratio(average)}: with only "
        f"{percent(model.positive_rate)} {words.many('positive')}, catching most of them "
        "brings many false alarms. Plan the workload from the precision-recall curve.",
    )


def no_costs_given(problem: Problem) -> Finding | None:
    by_limits = problem.scenario.has_limits and (problem.scenario.job or problem.actions)
    if problem.scenario.is_priced or by_limits:
        return None
    if problem.predictions.automates:
        return Finding(
            "no_costs_given",
            "What does a referral cost, and a wrong answer?",
            Note(
                "Without costs or a target, no threshold is better than another.",
                Remedy("Say roughly what a referral costs", "cost", "referred=1"),
                Remedy("Say what a wrong answer costs", "cost", "wrong=10"),
                Remedy("Or give the accuracy that you need", "min_accuracy", "0.95"),
            ),
        )
    state = "Every cost is zero" if problem.scenario.costs else "No cost has been written down"
    return Finding(
        "no_costs_given",
        "What does a mistake cost?",
        Note(
            f"{state}, so no threshold is cheaper than another.",
            Remedy("Say roughly what a miss costs", "cost", "fn=100"),
            Remedy("Say what a false alarm costs", "cost", "fp=5"),
        ),
    )


def class_costs_incomplete(problem: Problem) -> Finding | None:
    rows, lines = problem.predictions, problem.scenario.costs
    if not (problem.scenario.class_costs and lines):
        return None
    if not any(line.column == CLASS_COST for line in lines):
        unused = f"No cost line takes its size from “{CLASS_COST}”, so they change nothing."
        return Finding("class_costs_unused", "The class costs are not used", unused)
    free = Sample(rows.rows, rows.count).sum(rows.actual & (rows.kept[CLASS_COST] == 0).to_numpy())
    if not free or any(line.on == "fn" and line.each for line in lines):
        return None
    return Finding(
        "class_costs_incomplete",
        "Some wrong answers are treated as free",
        Note(
            f"The class costs put no price on {count(free)} of the "
            f"{counted(rows.positives, *problem.words.forms('positive'))}. List their pairs.",
            Remedy("Or add a cost to every wrong answer", "cost", "wrong=10"),
        ),
        "warning",
    )


def _one_sided_actions(problem: Problem) -> str:
    """With two actions: which side of the choice nothing holds back, if either."""
    scenario, words = problem.scenario, problem.words
    kinds = [limit.kind for limit in problem.limits.each]
    if not problem.actions or not (scenario.is_priced or kinds):
        return ""
    prices, strong = problem.prices or LinearForm(), problem.actions[1]
    free = not prices.change(False, 0, 2) and not problem.limits.spend.change(False, 0, 2)
    pushed = any(kind.opposes_misses for kind in kinds)
    if not scenario.is_priced and scenario.has_floors and not pushed:
        return (
            f"Nothing says how many {words.many('positive')} must be caught, so as few as "
            "can be are flagged. Set a floor on that, or say what a miss costs."
        )
    on_stronger = [kind for kind in kinds if kind.flagged_by != "milder" and kind.unit != "money"]
    if free and not any(kind.opposes_false_alarms for kind in on_stronger):
        return (
            f"“{strong}” is treated as free, even for {formats.a(words.one('negative'))}. Say "
            "what that costs, or set a floor on specificity or precision."
        )
    return ""


def costs_one_sided(problem: Problem) -> Finding | None:
    if gap := _one_sided_actions(problem):
        return Finding("costs_one_sided", "Only one kind of mistake counts", gap, "warning")
    prices, limits = problem.prices, problem.limits
    if prices is None:
        return None
    alarm, miss = prices.change(False), prices.change(True).values()
    pushes = any(limit.kind.opposes_misses for limit in limits.each)
    restrains = any(limit.kind.opposes_false_alarms for limit in limits.each)
    if not alarm and miss and not restrains:
        action = formats.a(problem.words.one("action"))
        gap = f"A false alarm is treated as free. Say what {action} costs, or set a capacity."
    elif alarm and min(miss, default=0) >= 0 and not pushes and not problem.actions:
        gap = "A miss is treated as free. Say what one costs, or how much must be caught."
        if any(prices.rates(0, True).values()):
            action = formats.a(problem.words.one("action"))
            gap = f"A miss costs no more than {action}, so flagging never pays. Check both figures."
    else:
        return None
    return Finding("costs_one_sided", "Only one kind of mistake has a cost", gap, "warning")


def f1_disagrees_with_costs(choice: Choice) -> Finding | None:
    problem = choice.problem
    best = choice.best
    if best is None or not problem.has_score or (f1 := choice.best_f1) is None:
        return None
    theirs, ours = problem.loss(f1), problem.loss(best)
    if theirs <= 1.1 * ours or theirs <= ours:
        return None
    unit = problem.words.unit
    times = ""  # with gains, a ratio of the two figures shown would mean nothing
    if ours > 0 and math.isclose(ours, best.cost or 0):
        times = f" ({ratio(theirs / ours, 1)} times as much)"
    return Finding(
        "f1_disagrees_with_costs",
        "The best F1 is not the cheapest",
        f"The {'allowed ' if problem.scenario.has_limits else ''}threshold with the best F1, "
        f"{f1.policy.label}, costs "
        f"{money(f1.cost, unit)} against {money(best.cost, unit)} for the cheapest{times}. "
        "F1 knows nothing of your costs: choose by cost.",
    )


def not_calibrated(model: ModelQuality, words: Words) -> Finding | None:
    fit = model.calibration
    if fit is None or not fit.is_off:
        return None
    worst = fit.worst
    if model.predictions.automates:
        return Finding(
            "not_calibrated",
            "The confidence is not a true probability",
            f"Where the confidence is about {percent(1 - worst.predicted)}, "
            f"{percent(1 - worst.observed)} of the answers are right "
            f"({counted(worst.cases, *words.forms('case'))}). The threshold still holds, since it "
            "uses only the order of the confidences.",
        )
    return Finding(
        "not_calibrated",
        "The scores are not true probabilities",
        f"Where the model says about {percent(worst.predicted)}, the real rate is "
        f"{percent(worst.observed)} ({counted(worst.cases, *words.forms('case'))}). The "
        "cheapest threshold is still right, since it uses only the order of the scores. "
        "Recalibrate before you read a score as a chance.",
    )


def binary_findings(choice: Choice, uncertainty: Uncertainty) -> list[Finding]:
    """The most pressing first."""
    problem = choice.problem
    # Automation is judged by its accuracy, and nobody would choose its threshold by F1.
    on_measures = (
        ()
        if problem.predictions.automates
        else (
            accuracy_hides_skew(choice),
            auc_hides_false_alarms(choice.model, problem.words),
            f1_disagrees_with_costs(choice),
        )
    )
    found = (
        choice.obstacle or outcomes_missing_by_score(problem, is_obstacle=False),
        backtest_fell_short(problem, uncertainty),
        limits_conflict(choice),
        ties_at_the_limit(choice),
        outcomes_missing_where_flagged(problem),
        per_case_unavailable(choice),
        column_leaks_outcome(choice),
        few_positives(choice),
        threshold_flags_nothing(problem),
        costs_one_sided(problem),
        class_costs_incomplete(problem),
        no_costs_given(problem),
        few_cases_make_the_money(choice, uncertainty),
        *on_measures,
        not_calibrated(choice.model, problem.words),
    )
    return [finding for finding in found if finding]

"""What can be said, and recommended, when only some scores have outcomes."""

from typing import Any

from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.choose.prices import mistake_ratio
from metrics_core.analysis.missing_outcomes import UnknownRange, sample_needed
from metrics_core.evaluation.binary.problem import Problem
from metrics_core.evaluation.finding import Finding
from metrics_core.formats import about, count, counted, plain

# The limits that can be judged without the unknown scores, by whether those are the flagged ones.
_CAN_BE_JUDGED = {False: {"capacity", "budget", "min_precision"}, True: {"min_npv"}}


def clear_misses(data: Any) -> None:
    """Set `fn` to None in every point of some JSON data, at any depth."""
    if isinstance(data, list):
        for entry in data:
            clear_misses(entry)
    elif isinstance(data, dict):
        if "rule" in data and "fn" in data:
            data["fn"] = None
        clear_misses(list(data.values()))


def _may_cross(problem: Problem, unknown: UnknownRange) -> bool:
    """Whether a rule beyond the edge may be cheaper, and the limits would allow it."""
    if not (problem.prices and problem.scenario.is_priced):
        return False
    is_allowed = problem.limits.allow(unknown.edge_cut(problem.sweep))
    return bool(is_allowed) and unknown.may_pay_to_cross(problem.sweep, problem.prices)


def rests_on_unknown(problem: Problem, best: Point | None) -> bool:
    """Whether the best cuts could be different if the missing outcomes were known."""
    unknown, scenario = problem.unknown, problem.scenario
    if unknown is None or best is None:
        return False
    is_scaled = scenario.volume is not None or problem.fixed_prevalence
    reads_every_score = scenario.rule != "threshold"
    if is_scaled or reads_every_score or set(scenario.limits) - _CAN_BE_JUDGED[unknown.is_flagged]:
        return True
    return unknown.is_reached_by(best.totals) or _may_cross(problem, unknown)


def outcomes_missing_by_score(problem: Problem, is_obstacle: bool) -> Finding | None:
    if (unknown := problem.unknown) is None:
        return None
    words, edge = problem.words, plain(float(f"{problem.score.shown(unknown.edge):.3g}"))
    side = "above" if unknown.is_flagged != problem.score.flags_low else "below"
    beyond = f"{counted(unknown.rows, *words.forms('case'))} that score {side} {edge}"
    how_many = "All" if unknown.missing == unknown.rows else f"{count(unknown.missing)} of the"
    text = (
        f"{how_many} {beyond} have no outcome, so those scores cannot be judged. Recall, the areas "
        f"under the curves and the number missed are not known for all {words.many('case')}."
    )
    if _may_cross(problem, unknown):
        if unknown.is_flagged:
            text += (
                " Those at the edge may not be worth flagging, so a narrower rule may be better."
            )
        else:
            text += " Those at the edge may still pay to flag, so a wider rule may be better."
    elif is_obstacle:
        text += " No rule is recommended, since these terms need the missing outcomes."
    if is_obstacle:
        ratio = problem.prices and mistake_ratio(problem.prices, problem.sweep)
        size = f"about {about(sample_needed(1 / (1 + ratio)))}" if ratio else "some"
        text += (
            f" To find out, get the outcomes of a random sample of {size} {words.many('case')} "
            f"that score just {side} {edge}, and weight each by the number that it stands for."
        )
    title = f"Outcomes are missing for scores {side} {edge}"
    return Finding("outcomes_missing_by_score", title, text, "warning")

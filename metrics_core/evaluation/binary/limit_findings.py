"""Findings about limits: those that cannot be met, and tied scores that stand in their way."""

import math

from metrics_core import formats
from metrics_core.analysis.choose import conflicts
from metrics_core.analysis.choose.limits import Limit
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.evaluation.binary.choice import Choice
from metrics_core.evaluation.binary.problem import Problem
from metrics_core.evaluation.finding import Finding
from metrics_core.formats import count, counted
from metrics_core.notes import Note, Remedy
from metrics_core.scenario import limit_words
from metrics_core.scenario.limits import LIMITS

_WORTH_SAYING = 0.1  # of a ceiling left unused, or of the cases flagged beyond a floor's need
_FEWEST_TIED = 5


def _typable(key: str, value: float) -> float:
    """Rounded the safe way, so that the figure can be typed in as it stands."""
    if LIMITS[key].unit != "share":
        return math.ceil(value - 1e-9)
    if LIMITS[key].is_floor:
        return math.floor(value * 1000 + 1e-9) / 1000 or value
    return math.ceil(value * 1000 - 1e-9) / 1000


def limits_conflict(choice: Choice) -> Finding | None:
    problem = choice.problem
    if (clash := choice.conflict) is None:
        return None
    said = problem.quoted_limit
    asked = [said(key, value) for key, value in clash.limits.items()]
    nearest = [said(key, _typable(key, value)) for key, value in clash.nearest.items()]
    text = [f"No rule meets {formats.listed(asked, 'together with')}."]
    text += [
        _cases_needed(problem, limit) for limit in problem.limits.each if limit.key in clash.limits
    ]
    if nearest:
        text.append(f"The nearest that can be met: {formats.listed(nearest, 'or')}.")
    else:
        text.append("Remove a limit.")
    if (plain := choice.cuts_if(sure=False)) is None:
        message = " ".join(filter(None, text))
        return Finding("limits_conflict", "The limits cannot all be met", message, "warning")
    flagged = counted(plain.flagged, *problem.words.forms("case"))
    text.append(f"Flagging {flagged} meets the limits {problem.scope}, but may not on new cases.")
    accept = Remedy("Gather more cases, or take that risk", "no_sure")
    note = Note(" ".join(filter(None, text)), accept)
    return Finding("limits_conflict", "No rule is sure to meet the limits", note, "warning")


def _cases_needed(problem: Problem, limit: Limit) -> str:
    """What it takes to be sure of a floor, where the file has too few cases for any rule."""
    if not limit.evidence:
        return ""
    if (needed := limit.cases_needed) is None:
        return "No number of cases can make 100% sure."
    sides = {cell.positive for cell in limit.inside.terms}
    has = sum(problem.sweep.side(positive).cases for positive in sides)
    among = limit.kind.among.format(**limit_words.nouns(problem.words, problem.actions))
    said = (
        f"To be 95% sure of {formats.share(limit.value)} takes at least {count(needed)} {among} "
        "with no mistake among them"
    )
    return f"{said}, and the file has {count(has)}." if has < needed else f"{said}."


def ties_at_the_limit(choice: Choice) -> Finding | None:
    """A cut cannot split equal scores, so a block of them can keep it far from a limit."""
    problem = choice.problem
    chosen, sweep = choice.best_cuts, problem.sweep
    if chosen is None or problem.actions or not problem.has_score:
        return None
    aim = problem.prices if problem.scenario.is_priced else None
    aim = aim or conflicts.aim_of(problem.limits)
    step = sweep.step_at(chosen.totals)
    for beside in (step + 1, step - 1):
        if not 0 <= beside < len(sweep):
            continue
        other = sweep.totals(beside)
        broken = [limit for limit in problem.limits.each if not limit.is_met(other)]
        if not broken or aim.at(other) >= aim.at(chosen.totals):
            continue
        tied = abs(float(other.flagged) - chosen.flagged)
        usable = tied * min(_room(limit, chosen.totals, other) for limit in broken)
        in_file = tied * problem.predictions.cases / sweep.total
        if in_file >= _FEWEST_TIED and usable >= _WORTH_SAYING * max(chosen.flagged, 1):
            return _tie(problem, broken[0], max(step, beside), tied, usable, is_short=beside > step)
    return None


def _room(limit: Limit, allowed: Ledger, beyond: Ledger) -> float:
    """The share of the way from one cut to the next that the limit would allow."""
    start, stop = float(limit.breach.at(allowed)), float(limit.breach.at(beyond))
    return -start / (stop - start) if start < 0 < stop else 0.0


def _tie(
    problem: Problem, limit: Limit, step: int, tied: float, usable: float, *, is_short: bool
) -> Finding:
    score = formats.plain(problem.score.shown(problem.sweep.written([step])[0] or 0.0))
    cases = counted(tied, *problem.words.forms("case"))
    wanted = problem.quoted_limit(limit.key, limit.value)
    if is_short:
        effect = f"all are left alone, though {wanted} has room for about {count(usable)} of them"
    else:
        effect = f"all are flagged, though {wanted} could do without about {count(usable)} of them"
    return Finding(
        "ties_at_the_limit",
        "Tied scores keep the rule from its limit",
        f"{cases} share the score {score}. A threshold cannot split them, so {effect}. Export the "
        "scores with more digits, or break the tie with another column.",
        "warning",
    )

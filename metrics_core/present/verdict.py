"""The answer in a sentence.

The live panel fills the same templates while a slider moves, so the two cannot drift apart.
"""

from metrics_core import formats
from metrics_core.analysis.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import about, count, counted, percent

TEMPLATES = {
    "save": "{Verb} {flagged} instead of {today} and save about {saving} {scope}.",
    "stay": "Keep today's rule: {verb} {flagged} {scope}. No other is cheaper.",
    "pay": "To stay within the limits, {verb} {flagged} instead of {today}. "
    "That costs about {saving} more {scope}.",
    "comply": "To stay within the limits, {verb} {flagged} instead of {today}. "
    "That also saves about {saving} {scope}.",
    "cheapest": "The cheapest rule is to {verb} {flagged}, at a cost of about {cost} {scope}.",
    "limits": "To meet the limits, {verb} {flagged} {scope}.",
    "conflict": "No rule meets all of the limits.",
    "unpriced": "Say what each kind of mistake costs, and the cheapest rule will appear here.",
    "outcome": "You catch {tp} of {positives}{instead}. You miss {fn}, and flag {fp} by mistake.",
    "instead": " instead of {today_tp}",
}


def _case(report: BinaryReport) -> str:
    now, chosen = report.current, report.recommended
    if chosen is None:
        return "conflict" if report.scenario.has_limits else "unpriced"
    if not report.scenario.is_priced:
        return "limits" if report.scenario.has_limits else "unpriced"
    if now is None or report.saving is None:
        return "cheapest"
    if abs(report.saving) <= 1e-9 * abs(now.cost or 0) and report.limits.allow(now.totals):
        return "stay"
    if report.saving <= 0:
        return "pay"
    return "save" if report.limits.allow(now.totals) else "comply"


def recommendation(report: BinaryReport) -> tuple[str, str]:
    """The headline, and a line on what happens then (empty without a recommendation)."""
    case, now, words = _case(report), report.current, report.words
    chosen = now if case == "stay" else report.recommended
    if chosen is None or case == "unpriced":
        return TEMPLATES[case], ""
    changes = now is not None and count(now.tp) != count(chosen.tp)
    values = {
        "verb": words.one("action"),
        "Verb": formats.capital(words.one("action")),
        "scope": report.scope,
        "flagged": counted(chosen.flagged, *words.forms("case")),
        "today": count(now.flagged if now else None),
        "saving": about(abs(report.saving or 0), words.unit),
        "cost": about(chosen.cost, words.unit),
        "tp": count(chosen.tp),
        "fn": count(chosen.fn),
        "fp": counted(chosen.fp, *words.forms("negative")),
        "positives": counted(chosen.tp + chosen.fn, *words.forms("positive")),
        "instead": TEMPLATES["instead"].format(today_tp=count(now.tp)) if now and changes else "",
    }
    return TEMPLATES[case].format(**values), TEMPLATES["outcome"].format(**values)


def quality(report: BinaryReport) -> str:
    """Is the model any good, and what does it do today?"""
    words, now, area = report.words, report.current, report.roc_auc
    positives, interval = words.many("positive"), report.roc_auc_interval
    today = ""
    if now and report.sweep.positives:
        real = counted(now.tp + now.fn, *words.forms("positive"))
        today = f"catches {count(now.tp)} of {real} ({percent(now.recall)})"
    if not report.sweep.has_both_classes:
        return "The file has only one class, so it cannot show whether the model is any good."
    if area is None:
        alarms = counted(now.fp if now else 0, "false alarm", "false alarms")
        return f"The model {today}, with {alarms}."
    if any(found.code == "score_reversed" for found in report.findings):
        return f"As read, the model ranks {positives} last instead of first: check its direction."
    if area < 0.55 or interval is None or interval[0] <= 0.5:
        return f"This file does not show that the model finds {positives} better than guessing."
    grade = next(
        word
        for floor, word in ((0.9, "very well"), (0.8, "well"), (0.7, "fairly well"), (0, "weakly"))
        if area >= floor
    )
    seems = "seems to pick" if report.few_cases else "picks"
    verdict = f"The model {seems} out {positives} {grade}"
    if not now:
        return verdict + "."
    joint = "but" if area >= 0.7 and (now.recall or 0) < 0.5 else "and"
    return f"{verdict}, {joint} today's threshold {today}."


def scale(report: BinaryReport) -> str:
    """Where the score is not the file's column as it stands, what it is instead."""
    origin = report.predictions.model.origin
    if origin is None or not report.has_score:
        return ""
    if origin.predicted_column:
        chance = f"the chance of “{report.predictions.positive}”"
        return f" (the score being {chance}, not “{origin.column}” as written)"
    value = f"“{origin.column}”" + " ÷ 100" * (origin.divisor == 100)
    if origin.complement:
        return f" (the score being 1 minus {value})"
    return f" (the score being {value})" if origin.divisor == 100 else ""


def rule(point: Point, report: BinaryReport) -> str:
    """What to put into production, in words."""
    case = report.words.one("case")
    if point.rule == "threshold":
        side = "or less" if report.predictions.lower_is_positive else "or more"
        return (
            f"flag every {case} that scores {formats.plain(point.threshold)} {side}{scale(report)}"
        )
    return {
        "all": f"flag every {case}",
        "none": "flag nothing",
        "as_predicted": "flag what the model predicts",
        "per_case": f"flag each {case} by the money that it is expected to save",
    }[point.rule]


def short_rule(point: Point) -> str:
    """A point's threshold, for a table cell or a marker."""
    names = {"all": "all", "none": "none", "as_predicted": "as predicted", "per_case": "per case"}
    return names.get(point.rule) or formats.plain(point.threshold)


def _at(point: Point) -> str:
    return "As predicted" if point.rule == "as_predicted" else f"At {short_rule(point)}"


def what_happens(point: Point, report: BinaryReport) -> str:
    words = report.words
    cost = "" if point.cost is None else f" That costs {formats.money(point.cost, words.unit)}."
    if point.cost is not None and point.cost < 0:
        cost = f" That gains {formats.money(-point.cost, words.unit)}."
    return (
        f"{_at(point)}, you flag {counted(point.flagged, *words.forms('case'))} and catch "
        f"{count(point.tp)} of {counted(point.tp + point.fn, *words.forms('positive'))}.{cost}"
    )


def trade(point: Point, report: BinaryReport) -> str:
    if not point.flagged:
        return f"{_at(point)}, nothing is flagged, so nothing is caught."
    return (
        f"{_at(point)}, you catch {percent(point.recall)} of {report.words.many('positive')}, and "
        f"{percent(point.precision)} of your flags are right."
    )

"""The answer in a sentence.

The live panel fills the same templates while a slider moves, so the two cannot drift apart. It
fills them with the figures on this file, which stand in until those for new cases are ready.
"""

from metrics_core import formats
from metrics_core.analysis.choose.point import Acted, Point
from metrics_core.analysis.uncertainty.expected import Expected
from metrics_core.decision.evidence import RecordedPoint
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import about, count, counted, percent
from metrics_core.present.words import promises
from metrics_core.scenario import Words

TEMPLATES = {
    "save": "{Act}{than}{comma} and {gain} {scope}.{assumed}",
    "unproven": "The best rule here is to {act}{than}, but expect no saving {scope}.{assumed}",
    "rough": "{Act}{than}. {promise}{assumed}",
    "stay": "Keep {baseline}: {act} {scope}. {unbeaten}",
    "no_other": "No other is cheaper.",
    "no_threshold": "No threshold is cheaper.",
    "no_per_case": "The per-case rule is no cheaper.",
    "pay": "To stay within the limits, {act}{than}. "
    "That costs about {saving} more {scope}.{assumed}",
    "comply": "To stay within the limits, {act}{than}. That also {gains} {scope}.{assumed}",
    "cheapest": "The best rule is to {act}, for {result} {scope}.",
    "limits": "To meet the limits, {act} {scope}.",
    "conflict": "No rule meets all of the limits.",
    "withheld": "No rule can be recommended from this file as it is read.",
    "unsure": "No rule is sure to meet the limits on new cases.",
    "unpriced": "Say what each kind of mistake costs, and the cheapest rule will appear here.",
    "outcome": "You catch {tp} of {positives}{instead}. You miss {fn}, and flag {fp} by mistake.",
    "known_outcome": "You catch {tp}{instead}, and flag {fp} by mistake.",
    "instead": " instead of {today_tp}",
    "than": " instead of {today}",
    "one": "{verb} {flagged}",
    "two": "{verb} {flagged} and {stronger} {more}",
    "saves": "save{s} about {saving}",
    "earns": "earn{s} about {saving} more",
    "profits": "make{s} a profit of about {saving}",
}
_OF_AUTOMATION = TEMPLATES | {
    "save": "{Act}{than}. That {gains} {scope}.{assumed}",
    "stay": "Keep to {baseline}: {act} {scope}. {unbeaten}",
    "unpriced": "Say what a referral and a wrong answer cost, or how accurate the answers must be.",
    "outcome": "You stop {tp} of {positives}{instead}. You let {fn} through, and refer {fp}.",
    "known_outcome": "You stop {tp}{instead}, and refer {fp}.",
    "one": "answer {share} of {cases} automatically, {accuracy} of them correctly, "
    "and refer {rest}",
    "all": "refer all {flagged}",
}


def templates_for(words: Words) -> dict[str, str]:
    return _OF_AUTOMATION if words.automates else TEMPLATES


def _case(report: BinaryReport) -> str:
    now, chosen = report.current, report.recommended
    if report.choice.obstacle:
        return "withheld"
    if chosen is None and report.choice.cuts_if(sure=False):
        return "unsure"
    if chosen is None:
        return "conflict" if report.scenario.has_limits else "unpriced"
    if not report.scenario.is_priced:
        return "limits"
    if now is None or (saving := report.problem.saving_at(chosen)) is None:
        return "cheapest"
    if report.limits.allow(now.totals):
        return "save" if saving > 1e-9 * abs(now.cost or 0) else "stay"
    return "comply" if saving > 0 else "pay"


def standing(report: BinaryReport) -> Point | None:
    """The rule that the headline is about: today's, where no other is cheaper."""
    return report.current if _case(report) == "stay" else report.recommended


def in_profit(report: BinaryReport) -> bool:
    """Whether totals are gains, and so are said as profit."""
    point = report.recommended or report.current
    return bool(point and (point.cost or 0) < 0)


def acts(point: Point | RecordedPoint, words: Words) -> str:
    """review 500 payments and decline 707."""
    if words.automates:
        return _automates(point, words)
    first, *second = point.actions or [Acted(words.verb, None, point.flagged, point.tp)]
    values = {"verb": first.name, "flagged": counted(first.cases, *words.forms("case"))}
    if second:
        return TEMPLATES["two"].format(
            **values, stronger=second[0].name, more=count(second[0].cases)
        )
    return TEMPLATES["one"].format(**values)


def _automates(point: Point | RecordedPoint, words: Words) -> str:
    if not (automated := point.tn + point.fn):
        return _OF_AUTOMATION["all"].format(flagged=counted(point.flagged, *words.forms("case")))
    return _OF_AUTOMATION["one"].format(
        share=percent(automated / (automated + point.flagged), 0),
        cases=words.many("case"),
        accuracy=percent(point.tn / automated, 1),
        rest=count(point.flagged),
    )


def outcome_of(point: Point, words: Words) -> str:
    """The line under a headline, with nothing to compare it with."""
    return templates_for(words)["outcome"].format(**_outcomes(point, words), instead="")


def _outcomes(point: Point, words: Words) -> dict[str, str]:
    return {
        "tp": count(point.tp),
        "fn": count(point.fn),
        "fp": counted(point.fp, *words.forms("negative")),
        "positives": counted(point.tp + point.fn, *words.forms("positive")),
    }


def _on_new_cases(report: BinaryReport, case: str, found: Expected) -> tuple[str, dict[str, str]]:
    """The template, and the values that replace those on this file."""
    unit, against = report.words.unit, report.baseline.reminder
    if case == "save" and (doubt := promises.may_be_as_good(report, found)):
        against = f"{against.removesuffix('.')}, which may be as good." if against else doubt
    values = {"assumed": against}
    if report.model.few_cases:
        return "rough", {
            "promise": promises.promise(report, found),
            "assumed": report.baseline.reminder,
        }
    scope = promises.scope(report)
    if found.saving is None:
        result = formats.result(found.cost, unit, found.cost_interval)
        return case, {"result": result, "scope": f"({promises.span(report, found)}) {scope}"}
    if case == "save" and found.saving <= 0:
        case = "unproven"
    elif case != "save":
        case = "comply" if found.saving > 0 else "pay"
    return case, values | {
        "saving": about(abs(found.saving), unit, found.saving_interval),
        "scope": f"({promises.span(report, found)}) {scope}",
    }


def recommendation(report: BinaryReport, *, estimated: bool = True) -> tuple[str, str]:
    """The headline, and a line on what happens then (empty without a recommendation).

    Its money is for new cases, which takes a while on a large file. Without `estimated`, or with
    too few cases, it is for this file.
    """
    case, now, words, chosen = _case(report), report.current, report.words, standing(report)
    templates = templates_for(words)
    if chosen is None:
        return templates[case], ""
    changes = now is not None and now.flagged > 0 and count(now.tp) != count(chosen.tp)
    changes &= not (
        case == "limits" and report.baseline.is_assumed
    )  # whose headline does not say so
    unbeaten = "no_threshold" if report.has_score else "no_other"
    if not report.choice.kind.follows_score:
        unbeaten = "no_per_case"
    saving = about(abs(report.problem.saving_at(chosen) or 0), words.unit)
    gain = "saves" if (chosen.cost or 0) >= 0 else "earns" if now and now.cost else "profits"
    compared = now is not None and now.flagged > 0 and not chosen.actions
    values = {
        "act": acts(chosen, words),
        "Act": formats.capital(acts(chosen, words)),
        "than": templates["than"].format(today=count(now.flagged)) if now and compared else "",
        "comma": "," if chosen.actions else "",
        "scope": report.scope,
        "assumed": report.baseline.reminder,
        "baseline": report.baseline.rule,
        "unbeaten": templates[unbeaten],
        "saving": saving,
        "result": formats.result(chosen.cost or 0, words.unit, ()),
        **_outcomes(chosen, words),
        "instead": templates["instead"].format(today_tp=count(now.tp)) if now and changes else "",
    }
    if estimated and case in ("save", "comply", "pay", "cheapest") and report.expected:
        case, on_new_cases = _on_new_cases(report, case, report.expected)
        values |= on_new_cases
    values["gain"] = templates[gain].format(saving=values["saving"], s="")
    values["gains"] = templates[gain].format(saving=values["saving"], s="s")
    if report.problem.unknown:
        return templates[case].format(**values), templates["known_outcome"].format(**values)
    return templates[case].format(**values), templates["outcome"].format(**values)


def basis(report: BinaryReport) -> str:
    """What the figures are for, where that is not simply the file. Otherwise empty."""
    scenario, words, rows = report.scenario, report.words, report.predictions
    if scenario.volume is None and scenario.prevalence is None:
        return ""
    positives = words.many("positive")
    text = f"Figures are for {counted(report.sweep.total, *words.forms('case'))}"
    if scenario.volume is not None:
        text += f" {report.scope}"
    if scenario.prevalence is not None:
        text += f", of which {formats.share(scenario.prevalence)} are taken to be {positives}"
    own = f"{count(rows.cases)}, with {count(rows.positives)} {positives}"
    return f"{text}. The file itself has {own}."


def quality(report: BinaryReport) -> str:
    """Is the model any good, and what does it do today?"""
    words, now, area = report.words, report.current, report.model.roc_auc
    positives = words.many("positive")
    today = ""
    if now and report.sweep.positives:
        real = counted(now.tp + now.fn, *words.forms("positive"))
        today = f"catches {count(now.tp)} of {real} ({percent(now.recall)})"
        if basis(report):
            today += f" {report.scope}"
    if not report.sweep.has_both_classes:
        return "The file has only one class, so it cannot show whether the model is any good."
    if report.problem.unknown:
        return "Outcomes are known for only some scores, so the model cannot be graded."
    if area is None:
        alarms = counted(now.fp if now else 0, "false alarm", "false alarms")
        return f"The model {today}, with {alarms}."
    if report.model.is_reversed:
        return f"As read, the model ranks {positives} last instead of first: check its direction."
    if report.predictions.automates:
        return _quality_of_confidence(report, area)
    if (grade := _grade(report, area)) is None:
        return f"This file does not show that the model finds {positives} better than guessing."
    seems = "seems to pick" if report.model.few_cases else "picks"
    verdict = f"The model {seems} out {positives} {grade}"
    if not now or (report.problem.baseline_threshold is None and not now.flagged):
        return verdict + "."
    joint = "but" if area >= 0.7 and (now.recall or 0) < 0.5 else "and"
    rule = (
        "today's threshold" if report.problem.baseline_threshold is not None else "today's policy"
    )
    if not report.baseline.is_today:
        rule = report.baseline.name
    if (earlier := report.predictions.earlier) and not earlier.reads(report.predictions):
        rule += ", on its own model,"
    return f"{verdict}, {joint} {rule} {today}."


def _quality_of_confidence(report: BinaryReport, area: float) -> str:
    right = f"{percent(1 - report.model.positive_rate, 1)} of the model's answers are right"
    if (grade := _grade(report, area)) is None:
        return f"{right}. This file does not show that its confidence picks out the wrong ones."
    seems = "seems to pick" if report.model.few_cases else "picks"
    return f"{right}, and its confidence {seems} out the wrong ones {grade}."


def _grade(report: BinaryReport, area: float) -> str | None:
    """None unless the ranking is clearly better than guessing."""
    interval = report.model.roc_auc_interval
    if area < 0.55 or interval is None or interval[0] <= 0.5:
        return None
    grades = (0.9, "very well"), (0.8, "well"), (0.7, "fairly well"), (0, "weakly")
    return next(word for floor, word in grades if area >= floor)


def rule(point: Point, report: BinaryReport) -> str:
    """What to put into production, in words."""
    return point.policy.sentence(report.words)


def short_rule(point: Point) -> str:
    return point.policy.label

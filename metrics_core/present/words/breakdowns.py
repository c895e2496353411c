"""Segments and periods, in words and tables."""

from collections.abc import Callable

from metrics_core.evaluation import BinaryReport, Report
from metrics_core.evaluation.across.findings import named, period_finding
from metrics_core.evaluation.across.over_time import changes_in
from metrics_core.evaluation.across.segments import SHARES, WORSE, Breakdown, Measured, Slice
from metrics_core.formats import (
    DASH,
    capital,
    count,
    counted,
    listed,
    money,
    percent,
    quantity,
    span,
)
from metrics_core.grid import Grid
from metrics_core.present.words import gaps, verdict
from metrics_core.present.words.drift_tests import Wording

NAMES = {
    "recall": "Recall",
    "precision": "Precision",
    "false_alarm_rate": "False-alarm rate",
    "flagged_share": "Share flagged",
    "accuracy": "Accuracy",
    "mae": "Average error",
    "bias": "Bias",
    "cost": "Cost per case",
}


def _is_turned(key: str, report: Report, whole: Breakdown) -> bool:
    """Whether people say the opposite: approved for flagged, profit for cost."""
    return (
        gaps.approves(report) if key == "flagged_share" else key == "cost" and gaps.in_profit(whole)
    )


def name_of(key: str, report: Report, whole: Breakdown) -> str:
    if _is_turned(key, report, whole):
        return "Profit per case" if key == "cost" else "Approval rate"
    return NAMES[key]


def as_said(key: str, reading: Measured, report: Report, whole: Breakdown) -> Measured:
    """A reading of what `name_of` names."""
    if reading.value is None or not _is_turned(key, report, whole):
        return reading
    start, ends = float(key != "cost"), reading.interval
    return Measured(start - reading.value, ends and (start - ends[1], start - ends[0]))


def meaning(key: str, report: Report, whole: Breakdown) -> str:
    cases, real, others = (report.words.many(noun) for noun in ("case", "positive", "negative"))
    done = "not flagged" if gaps.approves(report) else "flagged"
    said = {
        "recall": f"is the share of {real} that are caught",
        "precision": f"is the share of flagged {cases} that are {real}",
        "false_alarm_rate": f"is the share of {others} that are flagged",
        "flagged_share": f"is the share of {cases} that are {done}",
        "accuracy": f"is the share of {cases} that get the right class",
        "mae": "is the mean size of the misses (MAE)",
        "bias": "is predicted minus actual, on average",
        "cost": f"is the group's total divided by its {cases}",
    }
    return (
        f"{name_of(key, report, whole)} {said[key]}. A long line means that there are few to go on."
    )


def writer(key: str, report: Report) -> Callable[[float | None], str]:
    if key == "cost":
        return lambda value: money(value, report.words.unit)
    return percent if key in SHARES else quantity


def with_range(reading: Measured, write: Callable[[float | None], str]) -> str:
    if reading.value is None or reading.interval is None:
        return write(reading.value)
    return f"{write(reading.value)} ({span(reading.interval, write)})"


def _is_scaled(report: Report) -> bool:
    return report.scenario.volume is not None or report.scenario.prevalence is not None


def _complaint(report: Report, part: Slice, key: str, whole: Breakdown) -> str:
    write, words, point = writer(key, report), report.words, part.current
    own, overall = write(part.readings[key].value), write(whole.overall[key].value)
    where = f"Where {whole.groups.column} is “{part.value}”"
    if point and key == "recall":
        real = counted(point.tp + point.fn, *words.forms("positive"))
        caught = f"{count(point.tp)} of {real} ({own})" if point.tp else f"none of {real}"
        scope = f" {report.scope}" if _is_scaled(report) else ""
        return f"{where}, the model catches {caught}{scope}, against {overall} overall."
    if point:
        return f"{where}, {own} of {words.many('negative')} are flagged, against {overall} overall."
    return f"{where}, {NAMES[key].lower()} is {own}, against {overall} overall."


def worst_first(whole: Breakdown) -> list[tuple[Slice, str]]:
    def badness(entry: tuple[Slice, str]) -> tuple[bool, float]:
        part, key = entry
        low, high = part.readings[key].interval or (part.readings[key].value or 0.0,) * 2
        return key == "false_alarm_rate", high if key in ("recall", "accuracy") else -low

    return sorted(((part, key) for part in whole.slices for key in part.stands_out), key=badness)


def _news(report: Report, whole: Breakdown) -> list[tuple[str, str]]:
    """What could be the headline, the most pressing first: each with the measure it is about."""
    share, cost, out = (
        gaps.in_share(report, whole),
        gaps.in_cost(report, whole),
        worst_first(whole),
    )
    complaints = [(_complaint(report, part, key, whole), key) for part, key in out[:3]]
    if len(out) > 3:
        complaints.append((f"The table marks {count(len(out) - 3)} more.", ""))
    flagged = [(share.text, "flagged_share")] if share.is_news else []
    news = flagged + complaints if share.leads else complaints + flagged
    return news + ([(cost.text, "cost")] if cost.is_news else [])


def leading_measure(report: Report, whole: Breakdown) -> str | None:
    """The measure that the headline is about, and so the one to chart first."""
    news = [] if whole.groups.unit else _news(report, whole)
    return news[0][1] if news else next(iter(whole.overall), None)


def segment_answer(report: Report, whole: Breakdown) -> tuple[str, str]:
    """The group that fares worst beyond doubt, and then the other gaps."""
    column = whole.groups.column
    if len(whole.slices) == 1:
        why = "is different in nearly every row" if whole.groups.pooled else "has only one value"
        return f"“{column}” {why}, so there is nothing to compare. Choose another column.", ""
    if not whole.overall:
        return "Give the threshold in use today to see how each group fares.", ""
    said, share = [text for text, _ in _news(report, whole)], gaps.in_share(report, whole)
    if whole.rule and not whole.rule.flagged:
        said.insert(0, "This rule flags nothing, so it treats every group alike.")
    elif not said:
        known = (key for key, reading in whole.overall.items() if reading.value is not None)
        if not (judged := listed([NAMES[key].lower() for key in known if key in WORSE])):
            return "Outcomes are known for only some scores, so no group can be graded.", ""
        said = [
            f"No value of “{column}” fares clearly worse than the rest.",
            f"The gaps in {judged} are within what chance gives. A small group can still hide "
            "one: its range shows how much is unknown.",
        ]
    if whole.groups.pooled:
        said.append(f"{count(whole.groups.pooled)} values are compared only as one group.")
    return said[0], " ".join(said[1:] + ([share.text] if share.text and not share.is_news else []))


def period_answer(report: Report, whole: Breakdown) -> tuple[str, str]:
    groups = whole.groups
    periods = groups.dated
    if periods < 2:
        return f"All the dates fall in one {groups.unit}, so there is nothing to follow.", ""
    if found := period_finding(report, groups):
        return f"{found.title}.", found.message
    if whole.rule and (changes := changes_in(report, whole)):
        change, said = changes[-1], Wording(report.words, whole.rule.policy)
        later, earlier = (named(groups, part) for part in (change.later, change.earlier))
        fact = said.plainest(change.tests).replace(" now ", " ", 1)
        others = [groups.labels[other.later[0]] for other in changes[:-1]]
        also = [f"This is one of {len(changes)} such {groups.unit}s, from {o}." for o in others[:1]]
        more = [f"That is measured against the {report.words.many('case')} {earlier}.", *also]
        return f"{capital(later)}, {fact}.", " ".join([*more, *said.remedies(change.tests)])
    detail = "Small periods can hide a fall: the ranges show how much is unknown."
    return f"Over {periods} {groups.unit}s, the model shows no fall beyond chance.", detail


def table(report: Report, whole: Breakdown) -> Grid:
    """Each figure with its 95% range."""
    words, parts, in_file = (
        report.words,
        whole.slices,
        (" in the file" if _is_scaled(report) else ""),
    )
    columns = [(capital(whole.groups.unit) or whole.groups.column, [p.value for p in parts])]
    marked = not whole.groups.unit and any(part.stands_out for part in parts)
    if marked:
        worse = [", ".join(NAMES[key].lower() for key in p.stands_out) or DASH for p in parts]
        columns.append(("Clearly worse on", worse))
    columns.append((capital(words.many("case")) + in_file, [count(p.cases) for p in parts]))
    if isinstance(report, BinaryReport):
        positives = [count(part.positives) for part in parts]
        columns.append((capital(words.many("positive")) + in_file, positives))
    for key in whole.overall:
        readings = (as_said(key, part.readings[key], report, whole) for part in parts)
        cells = [with_range(reading, writer(key, report)) for reading in readings]
        columns.append((name_of(key, report, whole), cells))
    points = [part.current for part in parts if part.current and part.current.actions]
    for acts in zip(*(point.actions or () for point in points), strict=True):
        shares = [a.cases / p.totals.sweep.total for a, p in zip(acts, points, strict=True)]
        columns.append((f"Share to {acts[0].name}", list(map(percent, shares))))
    if totals := [as_said("cost", part.cost, report, whole) for part in parts if part.cost]:
        name = "profit" if gaps.in_profit(whole) else "cost"
        name = f"Part of the {name} {report.scope}" if in_file else f"Total {name}"
        columns.append((name, [money(total.value, words.unit) for total in totals]))
    head, cells_by_column = zip(*columns, strict=True)
    return Grid(list(head), list(map(list, zip(*cells_by_column, strict=True))), 1 + marked)


def table_note(report: Report, whole: Breakdown) -> str:
    """What the table's figures are for."""
    said = ["In brackets: 95% ranges.", gaps.share_note(whole)]
    if isinstance(report, BinaryReport):
        said.append(verdict.basis(report))
    if "cost" in whole.overall and _is_scaled(report):
        each = whole.groups.unit or "group"
        said.append(
            f"The last column adds up to the total {report.scope}: it is not what each {each} "
            "came to in the file."
        )
    return " ".join(filter(None, said))

"""Segments and periods, in words and tables."""

from collections.abc import Callable

from metrics_core.evaluation import BinaryReport, Report
from metrics_core.evaluation.quantities import quantity
from metrics_core.evaluation.slices import SHARES, Breakdown, Reading, Slice
from metrics_core.evaluation.worse import period_finding
from metrics_core.formats import DASH, capital, count, counted, money, percent
from metrics_core.present.tables import Grid

NAMES = {
    "recall": "Recall",
    "precision": "Precision",
    "false_alarm_rate": "False-alarm rate",
    "accuracy": "Accuracy",
    "mae": "Average error",
    "bias": "Bias",
    "cost": "Cost per case",
}


def meaning(key: str, report: Report) -> str:
    cases, real, others = (report.words.many(noun) for noun in ("case", "positive", "negative"))
    said = {
        "recall": f"is the share of {real} that are caught",
        "precision": f"is the share of flagged {cases} that are {real}",
        "false_alarm_rate": f"is the share of {others} that are flagged",
        "accuracy": f"is the share of {cases} that get the right class",
        "mae": "is the mean size of the misses (MAE)",
        "bias": "is predicted minus actual, on average",
        "cost": f"is the group's total cost divided by its {cases}",
    }
    return f"{NAMES[key]} {said[key]}. A long line means that there are few to go on."


def writer(key: str, report: Report) -> Callable[[float | None], str]:
    if key == "cost":
        return lambda value: money(value, report.words.unit)
    return percent if key in SHARES else quantity


def with_range(reading: Reading, write: Callable[[float | None], str]) -> str:
    if reading.value is None or reading.interval is None:
        return write(reading.value)
    return f"{write(reading.value)} ({write(reading.interval[0])} to {write(reading.interval[1])})"


def _complaint(report: Report, part: Slice, key: str, whole: Breakdown) -> str:
    write, words, point = writer(key, report), report.words, part.current
    own, overall = write(part.readings[key].value), write(whole.overall[key].value)
    where = f"Where {whole.groups.column} is “{part.value}”"
    if point and key == "recall":
        real = counted(point.tp + point.fn, *words.forms("positive"))
        caught = f"{count(point.tp)} of {real} ({own})" if point.tp else f"none of {real}"
        return f"{where}, the model catches {caught}, against {overall} overall."
    if point:
        return f"{where}, {own} of {words.many('negative')} are flagged, against {overall} overall."
    return f"{where}, {NAMES[key].lower()} is {own}, against {overall} overall."


def _worst_first(whole: Breakdown) -> list[tuple[Slice, str]]:
    def badness(entry: tuple[Slice, str]) -> tuple[bool, float]:
        part, key = entry
        low, high = part.readings[key].interval or (part.readings[key].value or 0.0,) * 2
        return key == "false_alarm_rate", high if key in ("recall", "accuracy") else -low

    return sorted(((part, key) for part in whole.slices for key in part.stands_out), key=badness)


def leading_measure(whole: Breakdown) -> str | None:
    """The measure that the headline is about, and so the one to chart first."""
    worst = [] if whole.groups.unit else _worst_first(whole)
    return worst[0][1] if worst else next(iter(whole.overall), None)


def segment_answer(report: Report, whole: Breakdown) -> tuple[str, str]:
    """The group that fares worst beyond doubt, and then any others."""
    column = whole.groups.column
    if len(whole.slices) == 1:
        why = "is different in nearly every row" if whole.groups.pooled else "has only one value"
        return f"“{column}” {why}, so there is nothing to compare. Choose another column.", ""
    if not whole.overall:
        return "Give the threshold in use today to see how each group fares.", ""
    out = _worst_first(whole)
    if not out:
        return (
            f"No value of “{column}” fares clearly worse than the rest.",
            "The gaps are within what chance gives. A small group can still hide one: its range "
            "shows how much is unknown.",
        )
    first, *others = (_complaint(report, part, key, whole) for part, key in out[:3])
    more = [f"The table marks {count(len(out) - 3)} more."] if len(out) > 3 else []
    return first, " ".join([*others, *more])


def period_answer(report: Report, whole: Breakdown) -> tuple[str, str]:
    groups = whole.groups
    periods = len(groups) - groups.has_missing
    if periods < 2:
        return f"All the dates fall in one {groups.unit}, so there is nothing to follow.", ""
    if found := period_finding(report, groups):
        return f"{found.title}.", found.message
    detail = "Small periods can hide a fall: the ranges show how much is unknown."
    if report.predictions.task == "binary":
        detail = (
            "This is judged on how well it ranks, at equal recall and positive rate. The figures "
            "at one threshold can still move, when the cases or their scores shift."
        )
    return f"Over {periods} {groups.unit}s, the model shows no fall beyond chance.", detail


def table(report: Report, whole: Breakdown) -> Grid:
    """Each figure with its 95% range."""
    binary, unit = isinstance(report, BinaryReport), report.words.unit
    marked = not whole.groups.unit and any(part.stands_out for part in whole.slices)
    rows = []
    for part in whole.slices:
        worse = ", ".join(NAMES[key].lower() for key in part.stands_out) or DASH
        rows.append(
            [
                part.value,
                *([worse] if marked else []),
                count(part.cases),
                *([count(part.positives)] if binary else []),
                *(with_range(r, writer(key, report)) for key, r in part.readings.items()),
                *([money(part.cost.value, unit)] if part.cost else []),
            ]
        )
    head = [
        capital(whole.groups.unit) or whole.groups.column,
        *(["Clearly worse on"] if marked else []),
        capital(report.words.many("case")),
        *([capital(report.words.many("positive"))] if binary else []),
        *(NAMES[key] for key in whole.overall),
        *(["Total cost"] if "cost" in whole.overall else []),
    ]
    return Grid(head, rows, text_columns=1 + marked)

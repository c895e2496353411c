"""The check of a decision record, in words."""

from metrics_core.evaluation.check import Check
from metrics_core.evaluation.check_evidence import Sign, promised_cost
from metrics_core.formats import about, capital, count, money, percent, plain
from metrics_core.present import verdict
from metrics_core.present.exports.record_page import rule_in_words, threshold_of
from metrics_core.present.tables import Grid, within_limits
from metrics_core.present.text import lines_of

_REMEDIES = {
    "no_positives": "Check that its outcomes have arrived.",
    "cost_rose": "Look for a change in the cases or in the model.",
    "threshold_moved": "Agree a new threshold.",
}


def headline(check: Check) -> str:
    if not check.same_file:
        if not check.holds:
            return "The rule no longer holds up."
        unsure = check.report.few_cases or any(sign.worse for sign in check.signs)
        return (
            "Nothing shows that the rule has stopped working." if unsure else "The rule holds up."
        )
    if check.holds:
        return "This is the record's own file, and its figures reproduce."
    return "This is the record's own file, but its figures do not reproduce."


def _per_1000(check: Check) -> str:
    return f"per 1,000 {check.report.words.many('case')}"


def _cost(check: Check) -> str:
    unit = check.report.words.unit
    low, high = (money(end, unit) for end in check.cost_interval)
    promised, known = check.record.expected, ""
    if promised:
        ends = (money(1000 * end / check.record.cases, unit) for end in promised["cost_interval"])
        known = f" on new cases (itself uncertain: {' to '.join(ends)})"
    return (
        f"It cost {money(check.per_1000(check.point.cost), unit)} {_per_1000(check)} (95% range "
        f"{low} to {high}), against {money(promised_cost(check.record), unit)} expected{known}."
    )


def _move(check: Check) -> str:
    best, point, moved = check.report.best, check.point, check.threshold_moved_by
    if best is None:
        return "On this file no rule meets all of the limits."
    if best.flagged == point.flagged:
        return "It is still the cheapest rule."
    text = f"The cheapest rule here is to {verdict.rule(best, check.report)}"
    if moved and best.rule == "threshold":
        text += (
            f", which is {plain(float(f'{abs(moved):.3g}'))} {'higher' if moved > 0 else 'lower'}"
        )
    gap = check.per_1000((point.cost or 0) - (best.cost or 0))
    cost = f"{money(abs(gap), check.report.words.unit)} {'less' if gap >= 0 else 'more'}"
    return f"{text}. With hindsight that costs {cost} {_per_1000(check)}."


def detail(check: Check) -> str:
    record = check.record
    opening = f"Decision {record.number} of {record.date} was to {rule_in_words(record)}."
    if check.same_file:
        return f"{opening} The file's SHA-256 is the recorded one."
    return f"{opening} This is not the file that it was made on. {_cost(check)} {_move(check)}"


def _statement(sign: Sign, check: Check) -> str:
    words, value, reference = check.report.words, sign.value, sign.reference
    accepted = f", where the decision accepted {about(reference, words.unit)}" if reference else ""
    return {
        "no_positives": f"The file has no {words.many('positive')}, where about "
        f"{count(reference)} were due",
        "cost_rose": f"The cost is {money(value - reference, words.unit)} above what was expected "
        f"{_per_1000(check)}",
        "threshold_moved": f"A new threshold should save about {about(value, words.unit)} "
        f"{_per_1000(check)}{accepted}",
        "capacity": f"It flags {count(value)} of every {count(check.report.sweep.total)} "
        f"{words.many('case')}, over the capacity of {count(reference)}",
        "min_recall": f"It catches {percent(value, 1)} of {words.many('positive')}, under the "
        f"minimum of {percent(reference, 1)}",
        "min_precision": f"{percent(value, 1)} of its flags are right, under the minimum of "
        f"{percent(reference, 1)}",
    }[sign.code]


def failures(check: Check) -> list[str]:
    if check.differences:
        return [
            "Either the record was altered, or the file was read in another way: with other "
            "columns or other outcomes. Compare with the record kept in the project."
        ]
    return [
        f"{_statement(sign, check)}: more than chance explains. "
        + _REMEDIES.get(sign.code, "Agree a new threshold, or change the limit.")
        for sign in check.signs
        if sign.fails
    ]


def cautions(check: Check) -> list[str]:
    report, words = check.report, check.report.words
    lines = [
        f"{_statement(sign, check)}, but chance could explain that. Check again with more "
        f"{words.many('case')}."
        for sign in check.signs
        if sign.worse and not sign.fails
    ]
    if not check.same_file and report.few_cases:
        lines.append(
            f"With {count(report.sweep.positive.cases)} {words.many('positive')} and "
            f"{count(report.sweep.negative.cases)} {words.many('negative')}, this file can show "
            "only a large change."
        )
    if not check.same_file and report.fixed_prevalence:
        own = report.sweep.positive.total / (
            report.sweep.positive.total + report.sweep.negative.total
        )
        lines.append(
            f"As in the record, the file was reweighted to {percent(report.positive_rate)} "
            f"{words.many('positive')}. Its own share is {percent(own)} (--own-rate uses that)."
        )
    if check.review_due:
        lines.append(f"The decision was due for review on {check.record.review_date}.")
    return [*lines, *report.predictions.warnings]


def table(check: Check) -> Grid:
    if check.differences:
        rows = [[d.figure, str(d.recorded), str(d.found)] for d in check.differences]
        return Grid(["Figure", "In the record", "From the file"], rows)
    record, report = check.record, check.report
    named = [
        ("Agreed rule, on the record's file", record.outcomes, record.cases),
        ("Agreed rule, on this file", check.point.to_dict(), report.sweep.total),
    ]
    if report.best:
        named.append(
            (
                f"Cheapest on this file{within_limits(report)}",
                report.best.to_dict(),
                report.sweep.total,
            )
        )
    rows = []
    for name, point, cases in named:
        share = point["tp"] / (point["tp"] + point["fn"]) if point["tp"] + point["fn"] else None
        per = 1000 / cases if not check.same_file else 1
        rows.append(
            [
                name,
                threshold_of(point),
                *(count(point[key] * per) for key in ("flagged", "tp", "fn")),
                percent(share),
                money(point["cost"] * per, report.words.unit, exact=True),
            ]
        )
    scope = record.scope if check.same_file else _per_1000(check)
    head = ["Threshold", "Flagged", "Caught", "Missed", "Share caught", "Cost"]
    return Grid([capital(scope), *head], rows)


def as_text(check: Check) -> str:
    blocks: list[str | Grid] = [headline(check), detail(check), *failures(check), table(check)]
    return "\n\n".join("\n".join(lines_of(block)) for block in [*blocks, *cautions(check)]) + "\n"

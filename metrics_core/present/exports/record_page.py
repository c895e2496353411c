"""The decision record as one printable page."""

from collections.abc import Mapping
from typing import Any

from metrics_core.evaluation.record import Record
from metrics_core.formats import DASH, about, capital, count, counted, money, plain
from metrics_core.present import cost_lines, meeting
from metrics_core.present.exports import method
from metrics_core.present.exports.document import render
from metrics_core.present.exports.rule import recorded_snippets
from metrics_core.present.outline import sections
from metrics_core.present.tables import Grid
from metrics_core.scenario import Scenario


def rule_in_words(record: Record) -> str:
    case, rule = record.agreed.words.one("case"), record.rule
    side = "or less" if rule["lower_is_positive"] else "or more"
    return {
        "threshold": f"flag every {case} that scores {plain(rule['threshold'])} {side}",
        "all": f"flag every {case}",
        "none": "flag nothing",
        "as_predicted": "flag what the model predicts",
    }[rule["rule"]]


def threshold_of(point: Mapping[str, Any]) -> str:
    """Of a point in its JSON form."""
    rule, threshold = point.get("rule"), point.get("threshold")
    if rule == "threshold" and isinstance(threshold, int | float):
        return plain(threshold)
    return str(rule).replace("_", " ")


def _expectation(record: Record) -> str:
    words, expected = record.agreed.words, record.expected
    scope = record.scope
    if scope == "on this file":
        scope = f"per {counted(record.cases, *words.forms('case'))}"
    text = f"That means about {counted(record.outcomes['flagged'], *words.forms('action'))} {scope}"
    if not expected:
        return f"{text}. The file was too small to say what new {words.many('case')} will cost."
    span = expected["cost_interval"]
    cost, low, high = (about(value, words.unit, span) for value in (expected["cost"], *span))
    text += f", at a cost of about {cost} (95% range {low} to {high})"
    if isinstance(saving := expected.get("saving"), int | float) and saving:
        change = "less" if saving > 0 else "more"
        text += f": about {about(abs(saving), words.unit, span)} {change} than the rule before"
    return text + "."


def _outcomes(record: Record) -> Grid:
    named = (
        ("Agreed", record.outcomes),
        ("Cheapest for these costs", record.cheapest),
        ("Before", record.today),
    )
    unit = record.agreed.words.unit
    rows = [
        [
            name,
            threshold_of(point),
            *(count(point[key]) for key in ("flagged", "tp", "fn", "fp")),
            money(point["cost"], unit, exact=True),
        ]
        for name, point in named
        if point
    ]
    return Grid(["Rule", "Threshold", "Flagged", "Caught", "Missed", "False alarms", "Cost"], rows)


def _who(entry: Mapping[str, Any]) -> str:
    return f"{entry['name']}" + " (entered by the analyst)" * bool(entry.get("entered_by_analyst"))


def _proposals(record: Record) -> list[Grid]:
    words, rows = record.agreed.words, []
    for entry in record.proposals:
        lines = Scenario.from_dict({"costs": entry["costs"]}).costs
        figures = (f"{cost_lines.title(c, words)}: {meeting.line_value(c, words)}" for c in lines)
        aside = ", set aside" * bool(entry.get("set_aside"))
        rows.append([_who(entry) + aside, "; ".join(figures), entry["reason"] or DASH])
    return [Grid(["Who", "Their costs", "Reason"], rows, text_columns=3)] if rows else []


def _responses(record: Record) -> list[Grid]:
    rows = [
        [
            _who(entry),
            ("Accepted" if entry["accepts"] else "Objected")
            + " (void: it was for earlier terms)" * bool(entry["void"]),
            str(entry["at"])[:10],
            entry["comment"] or DASH,
        ]
        for entry in record.responses
    ]
    return [Grid(["Who", "Response", "Date", "Comment"], rows, text_columns=4)] if rows else []


def record_page(record: Record) -> str:
    agreed, file = record.agreed, record.file
    words = agreed.words
    who = f" by {record.recorded_by}" if record.recorded_by else ""
    earlier = f" It supersedes decision {record.supersedes}." if record.supersedes else ""
    terms = [*meeting.assumptions(agreed, words), *method.limits(agreed, words, record.scope)]
    basis = (
        f"{file['name'] or 'The file'}: {counted(file['cases'], *words.forms('case'))}, of which "
        f"{count(file['positives'])} are “{file['positive']}”.\nSHA-256 {file['sha256'] or DASH}"
    )
    return render(
        "record.html",
        title=f"Decision {record.number}: {record.project}",
        made=record.date,
        question=record.question,
        rule=capital(rule_in_words(record)) + ".",
        opening=[
            _expectation(record),
            f"Recorded on {record.date}{who}. To be reviewed by {record.review_date}.{earlier}",
        ],
        body=sections(
            ("Why", [str(record.reason)]),
            ("The agreed costs and limits", ["\n".join(terms)]),
            (f"What it does {record.scope}", [_outcomes(record)]),
            ("Proposals", _proposals(record) or ["None was made."]),
            ("Responses", _responses(record) or ["None was given."]),
            ("The evidence", [basis]),
        ),
        sql=recorded_snippets(record).sql,
        names=record.names,
    )

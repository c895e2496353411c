"""The decision record for printing: a first page that is complete in itself, and an appendix.

The appendix shares the page if all of it fits, and otherwise starts the next: see page.css.
"""

from collections.abc import Mapping, Sequence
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

# Characters on the first page. What is longer is given in full in the appendix.
_ROOM = {"why": 500, "costs": 2800, "names": 400}
_MOST_LISTED = 8  # more costs than this run on, rather than taking a line each


def rule_in_words(record: Record) -> str:
    case, rule = record.agreed.words.one("case"), record.rule
    side = "or less" if rule["lower_is_positive"] else "or more"
    return {
        "threshold": f"flag every {case} that scores {plain(rule['threshold'])} {side}",
        "all": f"flag every {case}",
        "none": "flag nothing",
        "as_predicted": "flag what the model predicts",
    }[rule["rule"]]


def decided(record: Record) -> str:
    """For the top of a file that goes on to show the cheapest rule, which may be another."""
    flagged = counted(record.outcomes["flagged"], *record.agreed.words.forms("action"))
    return (
        f"Decision {record.number}, of {record.date}: {rule_in_words(record)}, which is {flagged} "
        f"{record.scope}. What follows explores the costs, and does not change that rule."
    )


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
    text += (
        f". On new {words.many('case')}, expect a cost of about {cost} (95% range {low} to {high})"
    )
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


def _own_figures(proposal: Mapping[str, Any], agreed: Scenario) -> str:
    """Only what its author gave or stood by. The rest of a proposal was the analyst's."""
    words, parts = agreed.words, []
    for line in Scenario.from_dict({"costs": proposal["costs"]}).costs:
        if line.id not in proposal.get("stands_by", [line.id]):
            continue
        figure = f"{cost_lines.title(line, words)}: {meeting.line_value(line, words)}"
        if not any((ours.on, ours.name) == (line.on, line.name) for ours in agreed.costs):
            subject = cost_lines.subject(line.on, words)
            figure += f" for {subject[0].lower()}{subject[1:]}"
        parts.append(figure)
    return "; ".join(parts) or "None"


def _proposals(record: Record) -> list[Grid]:
    agreed = record.agreed
    rows = [
        [
            _who(entry) + ", set aside" * bool(entry.get("set_aside")),
            _own_figures(entry, agreed),
            entry["reason"] or DASH,
        ]
        for entry in record.proposals
    ]
    head = ["Who", "Figures that they gave or stood by", "Reason"]
    return [Grid(head, rows, text_columns=3)] if rows else []


def _responses(record: Record) -> list[Grid]:
    rows = [
        [
            _who(entry),
            ("Accepted" if entry["accepts"] else "Objected")
            + " (void: it was for earlier terms)" * bool(entry["void"])
            + f" on {str(entry['at'])[:10]}",
            entry["comment"] or DASH,
        ]
        for entry in record.responses
    ]
    return [Grid(["Who", "Response", "Comment"], rows, text_columns=3)] if rows else []


def _fitting(items: Sequence[str], room: int) -> list[str]:
    """As many as there is room for, and then how many are left to the appendix."""
    for shown, item in enumerate(items):
        if (room := room - len(item) - 2) < 0:
            return [*items[:shown], f"and {len(items) - shown} more, in the appendix"]
    return list(items)


def _standing(record: Record, accepts: bool) -> str:
    names = [r["name"] for r in record.responses if not r["void"] and bool(r["accepts"]) == accepts]
    return "; ".join(_fitting(names, _ROOM["names"])) or "Nobody"


def record_page(record: Record) -> str:
    agreed, file = record.agreed, record.file
    words = agreed.words
    who = f" by {record.recorded_by}" if record.recorded_by else ""
    earlier = f" It supersedes decision {record.supersedes}." if record.supersedes else ""
    dates = f"Recorded on {record.date}{who}. To be reviewed by {record.review_date}.{earlier}"
    why = " ".join(str(record.reason).split())
    if long_why := len(why) > _ROOM["why"]:
        why = why[: _ROOM["why"]] + "… (in full in the appendix)"
    costs = meeting.assumptions(agreed, words)
    shown = _fitting(costs, _ROOM["costs"])
    basis = (
        f"{file['name'] or 'The file'}: {counted(file['cases'], *words.forms('case'))}, with "
        f"{counted(file['positives'], *words.forms('positive'))} (labelled “{file['positive']}”)."
        f"\nSHA-256 {file['sha256'] or DASH}"
    )
    return render(
        "record.html",
        title=f"Decision {record.number}: {record.project}",
        number=record.number,
        made=record.date,
        question=" ".join(str(record.question).split()),
        rule=capital(rule_in_words(record)) + ".",
        expectation=_expectation(record),
        summary=sections(
            ("Dates", [dates]),
            ("Accepted", [_standing(record, True)]),
            ("Objected", [_standing(record, False)]),
            ("Why", [why]),
            ("Costs", [("\n" if len(costs) <= _MOST_LISTED else " ").join(shown)]),
            ("Limits", [" ".join(method.limits(agreed, words, record.scope)) or "None"]),
            (f"Outcomes {record.scope}", [_outcomes(record)]),
            ("Evidence", [basis]),
        ),
        sql=recorded_snippets(record).sql,
        names=record.names,
        appendix=sections(
            ("Why", [str(record.reason)] * long_why),
            ("The agreed costs", ["\n".join(costs)] * (shown != costs)),
            ("Proposals", _proposals(record)),
            ("Responses", _responses(record)),
        ),
    )

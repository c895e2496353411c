"""What the analyst and the stakeholders both see of the meeting."""

from metrics_core.analysis.expected import Expected
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import listed
from metrics_core.predictions import Predictions
from metrics_core.present import answers
from metrics_core.present import meeting as wording
from metrics_core.present.figures.agreement import cost_curves
from metrics_core.present.tables import Grid
from metrics_core.store import Meeting, Motion
from pages.ui import text, widgets


def with_proposals(report: BinaryReport, meeting: Meeting) -> BinaryReport:
    return BinaryReport(
        report.predictions, meeting.project.scenario, list(meeting.scenarios().values())
    )


def proposals(report: BinaryReport, meeting: Meeting) -> None:
    if report.agreement:
        widgets.chart(cost_curves(report, report.agreement), "Each proposal's cost curve")
    text.table(wording.side_by_side(report, meeting.own_lines()))
    aside = listed([entry.proposal.name for entry in meeting.proposals if entry.set_aside])
    text.say(
        "* a figure that they gave or stand by; the rest follow the analyst's starting costs. "
        "◆ marks each one's own best. “Gives up” is how much more the compromise costs them.",
        aside and f"Set aside, and not counted: {aside}.",
        quiet=True,
    )
    text.say(*(f"{p.name}: “{p.reason}”" for p in report.proposals if p.reason))


def motion(predictions: Predictions, put: Motion, status: str, *, unfolded: bool = False) -> None:
    report, facts = BinaryReport(predictions, put.scenario), put.evidence
    point = report.following(facts["rule"]["rule"], facts["rule"]["threshold"])
    headline, detail = wording.terms(report, point)
    text.heading(f"{status}: {headline}")
    text.say(detail, answers.promise(report, facts["expected"] and Expected(**facts["expected"])))
    text.say(" ".join(wording.assumptions(put.scenario, report.words)), quiet=True)
    with widgets.fold("Beside the cheapest for these costs, and today", expanded=unfolded):
        text.table(wording.beside_cheapest(report, point))


def responses(meeting: Meeting) -> None:
    rows = [
        [
            response.name,
            ("Accepts" if response.accepts else "Objects")
            + " (void: earlier version)" * response.void,
            response.comment,
        ]
        for response in sorted(meeting.responses, key=lambda response: response.void)
    ]
    if rows:
        text.table(Grid(["Who", "Response", "Comment"], rows, text_columns=3))

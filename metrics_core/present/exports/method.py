"""Where an export's figures came from, and how they were worked out."""

from metrics_core.evaluation import BinaryReport, Report
from metrics_core.formats import capital, count, counted, percent
from metrics_core.present import cost_lines
from metrics_core.present.summary import data_line
from metrics_core.scenario import Scenario, Words


def source(report: Report) -> list[str]:
    """The reader's notes are left out, because they can quote ids and other columns."""
    predictions = report.predictions
    lines = [f"{predictions.name or 'The file'}: {data_line(predictions)}."]
    if predictions.task == "binary":
        lines[0] += (
            f" The prediction is “{predictions.model.name}”, and the class to flag is "
            f"“{predictions.positive}”."
        )
    if predictions.left_out:
        reasons = "; ".join(f"{g.reason} ({len(g.row_numbers):,})" for g in predictions.left_out)
        lines.append(f"Left out: {counted(predictions.skipped, 'row', 'rows')}, where {reasons}.")
    if predictions.weight is not None:
        lines.append("The rows carry sampling weights, so the counts are estimates.")
    if predictions.sha256:
        lines.append(f"The file's SHA-256 is {predictions.sha256}.")
    return lines


def limits(scenario: Scenario, words: Words, scope: str) -> list[str]:
    """The limits and the scale, in a stakeholder's words."""
    lines = [f"{capital(limit)}." for limit in cost_lines.limits(scenario, words, scope)]
    if scenario.volume is not None:
        lines.append(f"Totals are for {count(scenario.volume)} {words.many('case')} {scope}.")
    if scenario.prevalence is not None:
        share = percent(scenario.prevalence)
        lines.append(f"{share} of {words.many('case')} are taken to be {words.many('positive')}.")
    return lines


def choosing(report: BinaryReport) -> list[str]:
    tried = "Three rules were priced: as predicted, flag nothing and flag everything."
    if report.has_score:
        tried = (
            f"Each of the file's {count(len(report.sweep) - 1)} distinct scores was priced as a "
            "threshold, and so was flagging nothing. Equal scores are never split."
        )
    return [
        f"{tried} The cheapest within the limits is recommended; in a tie, the one that flags "
        "fewest.",
        "A threshold looks better on the file it was picked from than it will on new cases. The "
        "figure for new cases corrects for that: it picks on nine tenths of the file and prices "
        "on the other tenth, 50 times over. It assumes that new cases are like these.",
    ]

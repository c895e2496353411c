"""Where an export's figures came from, and how they were worked out."""

from metrics_core.evaluation import BinaryReport, Report
from metrics_core.formats import capital, count, counted, share
from metrics_core.policy import Score
from metrics_core.present.words import cost_lines
from metrics_core.present.words.summary import data_line
from metrics_core.scenario import Scenario, Words


def source(report: Report) -> list[str]:
    """The reader's notes are left out, because they can quote ids and other columns."""
    predictions = report.predictions
    lines = [f"{predictions.title or 'The file'}: {data_line(predictions)}."]
    if predictions.automates:
        lines[0] += f" The confidence is {Score.of(predictions).in_words}."
    elif predictions.task == "binary":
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
        rate = share(scenario.prevalence)
        lines.append(f"{rate} of {words.many('case')} are taken to be {words.many('positive')}.")
    return lines


def choosing(report: BinaryReport) -> list[str]:
    scenario, kind = report.scenario, report.choice.kind
    said = [kind.method()]
    if scenario.rule != kind.key:
        said.append("A per-case rule was asked for, but cannot be used on these terms.")
    if scenario.sure and scenario.has_floors:
        said.append(
            "To be 95% sure of a floor, its one-sided Clopper-Pearson bound must meet it, and not "
            "only the rate in this file."
        )
    if report.expected:
        said.append(
            "A rule looks better on the file it was picked from than it will on new cases. The "
            "figure for new cases allows for that, wherever the file is small enough for it to "
            "matter, by picking on most of the file and pricing on the rest, in turn. It assumes "
            "that new cases are like these."
        )
    if column := report.predictions.columns.get("today"):
        said.append(f"“Today” is what was really decided, as “{column}” has it.")
    return said

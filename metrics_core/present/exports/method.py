"""Where an export's figures came from, and how they were worked out."""

from metrics_core.evaluation import BinaryReport, Report
from metrics_core.formats import a, capital, count, counted, listed, share
from metrics_core.policy import AsDecided, ByGain
from metrics_core.present.words import cost_lines, verdict
from metrics_core.present.words.summary import data_line
from metrics_core.scenario import Scenario, Words


def source(report: Report) -> list[str]:
    """The reader's notes are left out, because they can quote ids and other columns."""
    predictions = report.predictions
    lines = [f"{predictions.title or 'The file'}: {data_line(predictions)}."]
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
        rate = share(scenario.prevalence)
        lines.append(f"{rate} of {words.many('case')} are taken to be {words.many('positive')}.")
    return lines


def _tried(report: BinaryReport) -> str:
    scores = f"the file's {count(len(report.sweep) - 1)} distinct scores"
    if not report.has_score:
        return "There are three rules: as predicted, flag nothing and flag everything."
    if report.actions:
        return (
            f"Any two of {scores} can be the cuts, and either band can be empty. The search is "
            "exact over all those pairs. Equal scores are never split."
        )
    return (
        f"Any of {scores} can be the threshold, or nothing can be flagged. The search is exact "
        "over all of those. Equal scores are never split."
    )


def _picked(report: BinaryReport) -> str:
    scenario = report.scenario
    if scenario.is_priced:
        best = "most profitable" if verdict.in_profit(report) else "cheapest"
        return (
            f"The {best}{' within the limits' * scenario.has_limits} is recommended; in a tie, "
            "the one that flags fewest."
        )
    if not scenario.has_limits:
        return "No costs or limits are given, so none is recommended."
    if report.actions and scenario.has_floors:
        return "No costs are given, so the limits decide, with the fewest cases between the cuts."
    return "No costs are given, so the limits alone decide."


def _weighed(policy: ByGain, words: Words) -> str:
    said = (
        f"Each {words.one('case')} gets the choice with the least expected cost, from its chance "
        f"of being {a(words.one('positive'))} and its own figures."
    )
    if policy.curve:
        said += " That chance comes from the score, through a logistic curve fitted to this file."
    else:
        said += " That chance is taken from the score, so the rule is only as good as the score is"
        said += " as a probability."
    charges = {"capacity": policy.capacity_charge, "budget": policy.budget_charge}
    if scarce := listed([f"the {name}" for name, charge in charges.items() if charge]):
        said += f" A charge on {scarce} was raised until the rule fitted this file."
    return said


def choosing(report: BinaryReport) -> list[str]:
    chosen, scenario = report.recommended, report.scenario
    said = [f"{_tried(report)} {_picked(report)}"]
    if chosen and isinstance(chosen.policy, ByGain):
        said = [_weighed(chosen.policy, report.words)]
    elif scenario.rule == "per_case":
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
    if isinstance(report.today_policy, AsDecided):
        said.append(
            f"“Today” is what was really decided, as “{report.today_policy.column}” has it."
        )
    return said

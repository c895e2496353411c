"""Is the other model better? In words, and in a table."""

from typing import Any

from metrics_core.analysis.uncertainty.significance import Gain, critical_z
from metrics_core.evaluation import BinaryReport, Report
from metrics_core.evaluation.across.rivals import Rival, least_cost
from metrics_core.evaluation.unthresholded import UnthresholdedReport
from metrics_core.formats import DASH, about, capital, count, money, percent, quantity, ratio
from metrics_core.grid import Grid
from metrics_core.present.words import regression, savings
from metrics_core.present.words.tables import total, total_name
from metrics_core.present.words.verdict import short_rule

_TUNING = {
    "binary": "moving the threshold",
    "regression": "a buffer",
    "multiclass": "choosing the cheapest class",
}


def side(gain: Gain | None, rivals: int = 1) -> int:
    """1 where the rival is better beyond noise, -1 where it is worse. More rivals need more."""
    if gain is None or abs(gain.z) <= critical_z(0.025, rivals):
        return 0
    return 1 if gain.z > 0 else -1


def p_text(p: float | None) -> str:
    return DASH if p is None else "under 0.001" if p < 0.001 else ratio(p)


def measure(report: Report) -> str:
    """What the models are tested on. The ROC AUC of predicted classes is balanced accuracy."""
    if isinstance(report, BinaryReport):
        return "ROC AUC" if report.has_score else "balanced accuracy"
    return "MAE" if report.predictions.task == "regression" else "accuracy"


def _score(report: Any) -> str:
    task = report.predictions.task
    if task == "binary":
        return ratio(report.sweep.roc_auc)
    return (
        quantity(report.fit.mae, 4)
        if task == "regression"
        else percent(report.confusion.accuracy, 1)
    )


def _lacks_outcomes(report: Report) -> bool:
    return isinstance(report, BinaryReport) and report.problem.unknown is not None


def _by_measure(rival: Rival, rivals: int) -> tuple[str, str]:
    if _lacks_outcomes(rival.main):
        return "Outcomes are known for only some scores, so the models cannot be ranked.", ""
    name, main = f"“{rival.name}”", f"“{rival.main.predictions.model.name}”"
    figures = f"{capital(measure(rival.main))} is {_score(rival.report)} for {name} and "
    figures += f"{_score(rival.main)} for {main}"
    if rival.gain is None:
        return "There are too few cases to compare the models.", f"{figures}."
    winner = side(rival.gain, rivals)
    better = "ranks the cases better" if measure(rival.main) == "ROC AUC" else "is more accurate"
    headline = {
        1: f"{name} {better} than {main}.",
        0: f"Too close to call between {main} and {name}.",
        -1: f"Keep {main}: it {better} than {name}.",
    }[winner]
    chance = "more than chance explains" if winner else "a gap that could be chance"
    return headline, f"{figures}, {chance if rival.gain.value else 'exactly the same'}."


def scope(report: Report) -> str:
    """What a total on new cases is for."""
    if report.scope == "on this file":
        return f"per {count(report.predictions.cases)} new {report.words.many('case')}"
    return report.scope


def _with_range(gain: Gain, unit: str) -> str:
    """Its size, without a sign."""
    return f"{about(abs(gain.value), unit, gain.interval)} ({savings.span(gain, unit)})"


def _by_tuning(report: Any) -> str:
    """What the main model gains with no switch, on new cases as in the headline."""
    if (report.saving or 0) <= 0:
        return ""
    saving, when = report.saving, report.scope
    if isinstance(report, BinaryReport) and report.best:
        found = report.uncertainty.expected_at(report.best)
        if found and found.saving is not None:
            saving, when = found.saving, scope(report)
    elif isinstance(report, UnthresholdedReport) and report.expected_saving:
        saving, when = report.expected_saving.value, scope(report)
    if saving <= 0:
        return ""
    name, saves = report.predictions.model.name, f"about {about(saving, report.words.unit)} {when}"
    if isinstance(report, BinaryReport) and report.problem.baseline_threshold is None:
        # The baseline is no threshold on this model, so more than a threshold has changed.
        return f"At its cheapest threshold, “{name}” saves {saves} against {report.baseline.name}."
    return f"With “{name}”, {_TUNING[report.predictions.task]} alone saves {saves}."


def _by_money(rival: Rival, rivals: int, saving: float) -> tuple[str, str]:
    """The headline has the table's figure: that for new cases, if there is one."""
    report, gain = rival.main, rival.expected_saving
    unit, name, main = report.words.unit, f"“{rival.name}”", f"“{report.predictions.model.name}”"
    winner, said = side(gain, rivals), [_by_tuning(report)]
    lead = {
        1: f"{name} is cheaper than {main}",
        0: f"Too close to call between {main} and {name}",
        -1: f"Keep {main}",
    }[winner]
    if gain is None:
        size = f"{about(abs(saving), unit)} {report.scope}"
        said.append("There are too few cases to say what would happen on new ones.")
    else:
        saving = gain.value
        size = f"{_with_range(gain, unit)} {scope(report)}"
    if side(gain) != winner:
        said.append(f"Among {rivals + 1} models, a win takes more than a 95% range that clears 0.")
    change = f"switching to {name} {'saves' if saving > 0 else 'loses'} about {size}"
    if not saving:
        change = f"they cost the same {report.scope}"
    return f"{lead}: {change}.", " ".join(filter(None, said))


def comparable(report: Report) -> list[Rival]:
    """A score that points the other way would lose for that reason alone."""
    return [rival for rival in report.rivals if not rival.backwards]


def leader(report: Report) -> Rival:
    """The strongest rival: the cheapest, or without costs the most accurate."""

    def strength(rival: Rival) -> tuple[bool, float]:
        if rival.expected_saving:
            return True, rival.expected_saving.value
        if rival.saving is not None:
            return True, rival.saving
        return False, rival.gain.value if rival.gain else 0.0

    return max(comparable(report) or report.rivals, key=strength)


def verdict(report: Report) -> tuple[str, str]:
    rival, rivals = leader(report), len(report.rivals)
    if rival.backwards:
        main = report.predictions.model.name
        return (
            f"No verdict: “{rival.name}” points the other way from “{main}”.",
            "Where one is high the other is low, so they cannot be compared as they stand.",
        )
    headline, detail = _by_measure(rival, rivals)
    priced = (
        any(c.each or c.per_amount for c in report.scenario.costs) or report.scenario.class_costs
    )
    if priced and rival.saving is not None:
        headline, sure = _by_money(rival, rivals, rival.saving)
        detail = f"{sure} {detail}".strip()
    elif priced:
        detail += " The limits cannot be met by both, so their costs cannot be compared."
    else:
        detail += " Give costs to see what the difference is worth."
    if isinstance(report, BinaryReport) and report.scenario.rule == "per_case":
        cuts = "pair of cuts" if report.actions else "threshold"
        detail += (
            f" Each model is compared at its cheapest {cuts} only, not under the rule for each "
            f"{report.words.one('case')} that you chose."
        )
    if (judged := len(comparable(report))) > 1:
        detail += f" “{rival.name}” is the strongest of the {judged} other models."
    for each in (report, *(other.report for other in report.rivals)):
        if isinstance(each, BinaryReport) and each.model.is_reversed:
            detail += f" “{each.predictions.model.name}” seems to point the wrong way."
    return headline, detail.strip()


def method(report: Report) -> list[str]:
    tuned = {
        "binary": "Each model is shown at its own cheapest threshold, under the same costs and "
        "limits. That flatters both, so the saving on new cases chooses each threshold on nine "
        "tenths of the file and prices it on the rest.",
        "regression": "Each model is costed with its own recommended buffer. For the saving on "
        "new cases, every case is priced with a buffer that was fitted without it.",
        "multiclass": "Each model is costed on its own predicted classes. Nothing is tuned.",
    }
    test = "DeLong's paired test" if report.predictions.task == "binary" else "a paired test"
    both = isinstance(report, BinaryReport) and report.actions
    return [
        tuned[report.predictions.task].replace(
            "threshold", "pair of cuts" if both else "threshold"
        ),
        "All the models are judged on the same cases, so the luck of the sample mostly cancels. "
        "A range that includes 0 is too close to call.",
        f"The p-value is from {test} against “{report.predictions.model.name}”: the chance of so "
        "large a gap if the two were equally good.",
    ]


def _measures(report: Any) -> dict[str, str]:
    task = report.predictions.task
    if task == "regression":
        cells = dict(zip(regression.FIT_HEAD, regression.fit_cells(report.fit), strict=True))
        chosen = report.recommended
        return cells if chosen is None else {**cells, "Buffer": chosen.policy.label}
    if task == "multiclass":
        table = report.confusion
        return {
            "Balanced accuracy": percent(table.balanced_accuracy, 1),
            "Macro F1": ratio(table.average("f1")),
            "Accuracy": percent(table.accuracy, 1),
        }
    cells = {
        "ROC AUC": ratio(report.model.roc_auc),
        "Average precision": ratio(report.model.average_precision),
    }
    if not report.has_score:
        cells = {"Balanced accuracy": ratio(report.sweep.roc_auc)}
    point = report.choice.best_cuts or (None if report.has_score else report.current)
    if point:
        cells |= {"Threshold": short_rule(point), "Flagged": count(point.flagged)}
        cells["Caught"] = count(point.tp)
    return cells


def table(report: Report) -> Grid:
    """Each model at its own cheapest setting, under the same costs and limits."""
    unit, cases, rows = report.words.unit, report.words.many("case"), []
    test = f"p for {measure(report)}"
    for rival in (None, *report.rivals):
        own = rival.report if rival else report
        cells = {"Model": own.predictions.model.name, **_measures(own)}
        if own.predictions.lower_is_positive != report.predictions.lower_is_positive:
            way = "low" if own.predictions.lower_is_positive else "high"
            cells["Model"] += f" ({way} scores flagged)"
        if rival and rival.backwards:
            area = f"{cells['ROC AUC']} (other way round)"
            rows.append({"Model": cells["Model"], "ROC AUC": area})
            continue
        cost = least_cost(own)
        if cost is not None and isinstance(report, BinaryReport):
            cells[total_name(report)] = total(report, cost)
        elif cost is not None:
            cells["Cost"] = money(cost, unit, exact=True)
        if rival and (gain := rival.expected_saving):
            size = _with_range(gain, unit)
            cells[f"Saving on new {cases}"] = f"loses {size}" if gain.value < 0 else size
        elif rival and rival.saving is not None:
            cells[f"Saving on these {cases}"] = about(rival.saving, unit)
        if rival and not _lacks_outcomes(report):
            cells[test] = p_text(rival.p_value)
        rows.append(cells)
    head = list(dict.fromkeys(key for row in sorted(rows, key=len, reverse=True) for key in row))
    return Grid(head, [[row.get(key, DASH) for key in head] for row in rows])

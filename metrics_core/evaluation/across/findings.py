"""The finding that a rival model, or a later period, is worse by more than noise."""

from __future__ import annotations

from typing import Any

from metrics_core.analysis.grouping.groups import Groups
from metrics_core.analysis.grouping.rates import is_dominated
from metrics_core.analysis.uncertainty.significance import FEWEST_CASES, critical_z
from metrics_core.evaluation.across.declines import CHANCE, Periods, falls
from metrics_core.evaluation.across.rivals import Rival
from metrics_core.evaluation.across.segments import period_groups
from metrics_core.evaluation.finding import Finding
from metrics_core.evaluation.results import Results
from metrics_core.formats import count, listed, percent, quantity, ratio
from metrics_core.notes import Note, Remedy

_MEASURES = {
    "binary": "At the same positive rate, average precision is",
    "regression": "The average error is",
    "multiclass": "Accuracy is",
}
_NO_CURE = " Moving the threshold will not mend it."


def _message(report: Any, after: float, where: str, before: float, against: str) -> str:
    task = report.predictions.task
    writers: Any = {"binary": ratio, "regression": quantity, "multiclass": lambda v: percent(v, 1)}
    now, was = writers[task](after), writers[task](before)
    if task == "binary" and report.problem.unknown:
        against += f", among the {report.words.many('case')} with outcomes"
    text = f"{_MEASURES[task]} {now} {where}, against {was} {against}: more than chance explains."
    return text + _NO_CURE if task == "binary" else text


def _is_worse(rival: Rival, rivals: int) -> bool:
    if rival.task != "binary":
        return rival.gain is not None and -rival.gain.z > critical_z(2 * CHANCE, rivals)
    ours, theirs, areas = rival.main, rival.report, rival.areas
    if areas is None or min(ours.sweep.positive.cases, ours.sweep.negative.cases) < FEWEST_CASES:
        return False
    if ours.has_score != theirs.has_score or areas.average_precision.value >= 0:
        return False
    if not ours.has_score and not is_dominated(ours.sweep, theirs.sweep):
        return False
    return -min(areas.roc_auc.z, areas.average_precision.z) > critical_z(CHANCE, rivals)


def _rival_finding(rival: Rival) -> Finding:
    measure = {
        "binary": lambda report: report.sweep.average_precision,
        "regression": lambda report: report.fit.mae,
        "multiclass": lambda report: report.confusion.accuracy,
    }[rival.task]
    main = rival.main.predictions.model.name
    message = _message(
        rival.main,
        measure(rival.report),
        f"for “{rival.name}”",
        measure(rival.main),
        f"for “{main}”",
    )
    remedy = " Find out what differs in its data or training before you switch to it."
    ranks = rival.task == "binary" and rival.report.has_score
    worse = "ranks the cases worse" if ranks else "is less accurate"
    return Finding("model_got_worse", f"“{rival.name}” {worse}", message + remedy)


def _opposed(rival: Rival) -> Note:
    back = rival.backwards
    other = rival.main if back is rival.report else rival.report
    name, area = back.predictions.model.name, back.sweep.roc_auc
    lower = back.sweep.lower_is_positive
    if_so = f"If its {'high' if lower else 'low'} scores mean positive"
    turned = rival.name in rival.main.predictions.reversed
    remedies = [Remedy(f"{if_so}, turn “{rival.name}” round", "reverse", off=turned)]
    if back is rival.main:
        remedies = [
            Remedy(f"{if_so}, turn every score round", "lower_is_positive", off=lower),
            Remedy(f"Then turn “{rival.name}” back", "reverse", off=turned),
        ]
    return Note(
        f"“{name}” has a ROC AUC of {ratio(area)} as it stands and {ratio(1 - area)} turned round, "
        f"against {ratio(other.sweep.roc_auc)} for "
        f"“{other.predictions.model.name}”.",
        *remedies,
    )


def named(groups: Groups, periods: Periods) -> str:
    first, last = groups.labels[periods[0]], groups.labels[periods[-1]]
    if len(periods) == 1:
        return {"week": f"in the week of {first}", "day": f"on {first}"}.get(
            groups.unit, f"in {first}"
        )
    return f"from {first} to {last}"


def period_finding(report: Results, groups: Groups) -> Finding | None:
    found = falls(report, groups)
    if not found:
        return None
    fall = found[-1]
    message = _message(
        report, fall.after, named(groups, fall.later), fall.before, named(groups, fall.earlier)
    )
    if others := [groups.labels[other.later[0]] for other in found[:-1]]:
        more = [f"{count(len(others) - 3)} more"] if len(others) > 3 else []
        message += f" It was also worse in {listed([*others[:3], *more])}."
    remedy = (
        " Check what changed in the cases or in how they are labelled, and consider retraining."
    )
    return Finding("model_got_worse", "The model got worse over time", message + remedy, "warning")


def rival_findings(report: Any) -> list[Finding]:
    found = []
    for rival in report.rivals:
        if rival.backwards:
            title = f"“{rival.name}” points the other way"
            found.append(Finding("rival_reversed", title, _opposed(rival), "warning"))
        elif _is_worse(rival, len(report.rivals)):
            found.append(_rival_finding(rival))
    return found


def model_got_worse(report: Results) -> list[Finding]:
    groups = period_groups(report.predictions)
    later = None if groups is None else period_finding(report, groups)
    return [*filter(None, [later]), *rival_findings(report)]

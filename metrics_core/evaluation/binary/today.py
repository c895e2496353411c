"""What is done today, and who would be treated differently."""

from dataclasses import dataclass, replace
from typing import Any

from metrics_core.analysis.choose.point import tidy
from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.decimals import round_sum
from metrics_core.errors import InputError
from metrics_core.formats import listed
from metrics_core.notes import Remedy
from metrics_core.policy import AsDecided, Policy, Score
from metrics_core.policy.labels import forms_of
from metrics_core.predictions import Predictions
from metrics_core.scenario import Scenario


@dataclass(frozen=True)
class Moved:
    cases: float
    positives: float


@dataclass(frozen=True)
class Swap:
    newly_flagged: Moved
    newly_passed: Moved


def is_percentage(threshold: float, predictions: Predictions) -> bool:
    """Whether a threshold is in the file's units of 0 to 100, while its scores now run to 1."""
    origin = predictions.model.origin
    return bool(
        origin and origin.divisor == 100 and predictions.model.is_probability and threshold > 1
    )


def threshold_today(predictions: Predictions, scenario: Scenario) -> float | None:
    """None where it is unknown, or today's rule is no threshold. Predicted classes are 0 and 1."""
    given, model = scenario.threshold, predictions.model
    if predictions.columns.get("today") or (scenario.today and given is None):
        return None
    if model.kind != "score":
        return 0.5
    if given is not None and is_percentage(given, predictions):
        return float(f"{given / 100:.15g}")
    known = (given, predictions.cut)
    return next((t for t in known if t is not None), 0.5 if model.is_probability else None)


def _labels(predictions: Predictions) -> list[str]:
    decisions = predictions.kept[predictions.columns["today"]]
    seen = [*decisions.dropna().unique(), *predictions.today_without_outcome]
    return sorted({str(label) for label in seen} - {""})


def as_decided(predictions: Predictions, scenario: Scenario) -> AsDecided:
    """A label means the action that it is named for.

    The one said to be flagged means the action that has no label, or else the first.
    """
    column, flagged = predictions.columns["today"], predictions.options.get("today_flagged")
    labels = _labels(predictions)
    names = scenario.actions or [scenario.words.one("action")]
    named = [[label for label in labels if _is_form_of(label, name)] for name in names]
    if flagged is not None and not scenario.has_two_actions:
        named = [[flagged]]
    elif flagged is not None and not any(flagged in own for own in named):
        next((own for own in named if not own), named[0]).append(flagged)
    if not any(named):
        shown = listed([f"“{label}”" for label in labels[:12]])
        raise InputError(
            f"The decisions in “{column}” are {shown}, and none is the name of an action.",
            Remedy("Say which one means flagged", "today_flagged"),
        )
    actions = tuple(scenario.actions) if scenario.has_two_actions else ()
    return AsDecided(Score.of(predictions), actions, column=column, labels=tuple(map(tuple, named)))


def doubt_of(predictions: Predictions, policy: Policy | None) -> str:
    """Where several labels count as no action, one of them may be an action by another name."""
    if not isinstance(policy, AsDecided):
        return ""
    acted = {form for own in policy.labels for form in forms_of(own)}
    rest = [f"“{label}”" for label in _labels(predictions) if label.strip().lower() not in acted]
    decisions = predictions.kept[policy.column]
    rest = rest[:12] + ["an empty cell"] * bool((decisions.isna() | decisions.isin([""])).any())
    if len(rest) < 2:
        return ""
    return (
        f"In “{policy.column}”, {listed(rest)} are each taken to mean that nothing was done. If "
        "one is an action, today's figures are wrong: give it that action's name in the file."
    )


def _is_form_of(label: str, action: str) -> bool:
    return label.strip().casefold() in {action.casefold() + end for end in ("", "d", "ed")}


def without_outcome(predictions: Predictions, policy: Policy) -> tuple[float, float]:
    """Of the cases left out for lack of an outcome: how many today's rule flags, and passes."""
    if isinstance(policy, AsDecided):
        missing = predictions.today_without_outcome
        flagged = sum(missing.get(label, 0) for own in policy.labels for label in own)
        return flagged, sum(missing.values()) - flagged
    scores = predictions.scores_without_outcome
    if scores is None:
        return 0, 0
    rows = replace(predictions, models=(replace(predictions.model, values=scores),))
    flagged = int((policy.choices(rows) > 0).sum())
    return flagged, len(scores) - flagged


def swap(
    predictions: Predictions, scales: tuple[float, float], today: Policy, instead: Policy
) -> Swap:
    before, after = (policy.choices(predictions) > 0 for policy in (today, instead))

    def moved(member: Any) -> Moved:
        rows = member.nonzero()[0]
        codes = 1 - predictions.actual[rows]
        sizes = Sample.of(predictions).take(rows).sums(1.0, codes, 2) * scales
        return Moved(tidy(round_sum(sizes.sum())), tidy(round_sum(sizes[0])))

    return Swap(moved(after & ~before), moved(before & ~after))

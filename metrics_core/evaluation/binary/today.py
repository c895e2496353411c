"""What is done today, and who would be treated differently."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from metrics_core.analysis.choose.point import tidy
from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.decimals import round_sum
from metrics_core.errors import Question
from metrics_core.formats import listed
from metrics_core.lazy import remembered
from metrics_core.policy import AsDecided, FlagPolicy, Score
from metrics_core.predictions import Predictions
from metrics_core.scenario import Scenario

_NONE = "none"
_NO_ACTION = re.compile(
    r"(?:auto[ _-]?)?(?:approved?|accept(?:ed)?|allow(?:ed)?|pass(?:ed)?|clear(?:ed)?|ignored?)"
    r"|ok|no|none|nothing|no[ _]action|not[ _]flagged|false|0"
)


@dataclass(frozen=True)
class Moved:
    cases: float
    positives: float


@dataclass(frozen=True)
class Swap:
    newly_flagged: Moved
    newly_passed: Moved
    other_action: Moved | None = None  # with two actions: flagged by both rules, but differently

    def to_dict(self) -> dict[str, Moved]:
        return {key: moved for key, moved in vars(self).items() if moved}


def is_percentage(threshold: float, predictions: Predictions) -> bool:
    """Whether a threshold is in the file's units of 0 to 100, while its scores now run to 1."""
    origin = predictions.model.origin
    return bool(
        origin and origin.divisor == 100 and predictions.model.is_probability and threshold > 1
    )


def threshold_today(predictions: Predictions, scenario: Scenario) -> float | None:
    """None where it is unknown, or today's rule is no threshold. Predicted classes are 0 and 1."""
    given, model = scenario.threshold, predictions.model
    if decisions_column(predictions, scenario) or (scenario.today and given is None):
        return None
    if model.kind != "score":
        return 0.5
    if given is not None and is_percentage(given, predictions):
        return float(f"{given / 100:.15g}")
    if predictions.automates:
        return given
    known = (given, predictions.cut)
    return next((t for t in known if t is not None), 0.5 if model.is_probability else None)


def decisions_column(predictions: Predictions, scenario: Scenario) -> str | None:
    """The column of today's decisions. A predicted class gives way to what the user says."""
    column: str | None = predictions.columns.get("today")
    is_predicted = column in predictions.columns.get("predicted", ())
    if is_predicted and (scenario.threshold is not None or scenario.today):
        return None
    return column


def _labels(predictions: Predictions) -> list[str]:
    decisions = predictions.kept[predictions.columns["today"]]
    seen = [*decisions.dropna().unique(), *predictions.today_without_outcome]
    return sorted({str(label) for label in seen} - {""})


def as_decided(predictions: Predictions, scenario: Scenario) -> AsDecided:
    """A label means the action that the user gave it, or that it is named for.

    The one said to be flagged means the action that has no label, or else the first. Raises a
    `Question` for a label that is not plainly an action or the lack of one.
    """
    column, flagged = predictions.columns["today"], predictions.options.get("today_flagged")
    names = scenario.actions or [scenario.words.one("action")]
    labels = remembered(predictions, _labels)
    meanings = _given_meanings(predictions, names)
    if flagged is not None and not scenario.has_two_actions:
        meanings.setdefault(flagged, names[0])
    for label in labels:
        if flagged is None or scenario.has_two_actions or len(labels) > 2:
            for name in (name for name in names if _is_form_of(label, name)):
                meanings.setdefault(label, name)
    unused = [name for name in names if name not in meanings.values()]
    if flagged is not None and flagged not in meanings:
        meanings[flagged] = unused.pop(0) if unused else names[0]
    rest = [label for label in labels if label not in meanings]
    # The one label left over is the lack of action, if every action has its own or none can.
    settled = _NONE not in meanings.values() and (not unused or flagged is not None)
    is_answered = f"*={_NONE}" in predictions.options.get("today_means", ())
    if (len(rest) > 1 or not settled) and not is_answered:
        for label in (label for label in rest if not _NO_ACTION.fullmatch(label.casefold())):
            either = listed([f"“{name}”" for name in names], "or")
            question = f"In “{column}”, does “{label}” mean {either}, or that nothing was done?"
            raise Question(question, "today_means", [f"{label}={n}" for n in (*names, _NONE)])
    named = tuple(tuple(label for label in meanings if meanings[label] == n) for n in names)
    actions = tuple(scenario.actions) if scenario.has_two_actions else ()
    variants = tuple(
        (label, spelling)
        for label in meanings
        for spelling in predictions.today_spellings.get(label, ())
        if spelling != label
    )
    return AsDecided(Score.of(predictions), actions, column=column, labels=named, variants=variants)


def _given_meanings(predictions: Predictions, actions: Sequence[str]) -> dict[str, str]:
    """From each LABEL=ACTION. One for an action that is no longer there is asked again."""
    answers = {answer.casefold() for answer in predictions.options.get("today_means", ())}
    return {
        label: action
        for label in remembered(predictions, _labels)
        for action in (_NONE, *actions)
        if f"{label}={action}".casefold() in answers
    }


def _is_form_of(label: str, action: str) -> bool:
    verb = action.casefold()
    pasts = (f"{verb}d", f"{verb}ed", f"{verb}{verb[-1:]}ed", f"{verb.removesuffix('y')}ied")
    return label.strip().casefold() in (verb, *pasts)


def without_outcome(predictions: Predictions, policy: FlagPolicy) -> tuple[float, float]:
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
    predictions: Predictions, scales: tuple[float, float], today: FlagPolicy, instead: FlagPolicy
) -> Swap:
    old, new = (policy.choices(predictions) for policy in (today, instead))
    before, after = old > 0, new > 0

    def moved(member: Any) -> Moved:
        rows = member.nonzero()[0]
        codes = 1 - predictions.actual[rows]
        sizes = Sample.of(predictions).take(rows).sums(1.0, codes, 2) * scales
        return Moved(tidy(round_sum(sizes.sum())), tidy(round_sum(sizes[0])))

    other = moved(before & after & (old != new)) if instead.actions else None
    return Swap(moved(after & ~before), moved(before & ~after), other)

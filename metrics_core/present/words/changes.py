"""How one version of a project's terms differs from another."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields

from metrics_core.decision.meeting.project import Terms
from metrics_core.decision.meeting.publishing import Overlap
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import capital, count, fractional, listed, plain, price, share
from metrics_core.policy import FlagPolicy
from metrics_core.present.words import cost_lines
from metrics_core.scenario import Cost, Scenario, Words, limit_words
from metrics_core.scenario.limits import LIMITS
from metrics_core.scenario.proposal import Part, linked, parts, standing

# field: its name, and how its value is written. Any other is only said to have changed.
_SETTINGS: dict[str, tuple[str, Callable[..., str]]] = {
    "actions": ("actions", lambda names: listed(names) or "one"),
    "rule": ("kind of rule", lambda kind: kind.replace("_", " ")),
    "volume": ("volume", count),
    "prevalence": ("real rate", share),
    "period": ("period", str),
    "beta": ("beta", plain),
}
_UNITS: dict[str, Callable[..., str]] = {"cases": fractional, "money": price, "share": share}
_OTHERS = {
    "threshold": "today's threshold",
    "today": "what is done today",
}
_ANALYSTS_OWN = ("beta", "name", "reason", "class_costs", "job")


def _lines(before: Scenario, after: Scenario, words: Words) -> Iterator[tuple[str, str]]:
    """Each difference, with the id that its line now goes by."""
    now = {line.id: line for line in parts(after)}
    for old, known in zip(parts(before), linked(after, parts(before)), strict=True):
        name, new = cost_lines.title(old, words), now.pop(known.id, None)
        if new is None:
            yield known.id, f"Removed “{name}”: {cost_lines.sentence(old, words)}."
            continue
        if new.name != old.name:
            yield "", f"“{name}” is now called “{(name := cost_lines.title(new, words))}”."
        follows = all(isinstance(line, Cost) and line.same_as for line in (old, new))
        if cost_lines.value(new, words) != cost_lines.value(old, words) and not follows:
            yield (
                new.id,
                f"{name}: from {cost_lines.value(old, words)} to {cost_lines.value(new, words)}.",
            )
        if (
            isinstance(new, Cost)
            and isinstance(old, Cost)
            and (new in after.spending) != (old in before.spending)
        ):
            change = "now" if new in after.spending else "no longer"
            yield "", f"{name}: {change} counts towards the budget."
    for new in now.values():
        yield new.id, f"Added “{cost_lines.title(new, words)}”: {cost_lines.sentence(new, words)}."


def _settings(
    before: Scenario, after: Scenario, words: Words, hidden: Sequence[str] = ()
) -> Iterator[str]:
    for key in (
        entry.name
        for entry in fields(Scenario)
        if entry.name not in ("costs", "assumptions", *hidden)
    ):
        old, new = getattr(before, key), getattr(after, key)
        if old != new and key in LIMITS:
            written = _UNITS[LIMITS[key].unit]
            old, new = ("none" if value is None else written(value) for value in (old, new))
            yield f"{limit_words.label(key, words, after.actions)}: from {old} to {new}."
        elif old != new and key == "sure":
            yield f"Floors: {'now' if new else 'no longer'} to be 95% sure on new cases."
        elif key == "words":  # of which only the unit changes what a figure means
            if old.unit != new.unit:
                yield f"Currency: from {old.unit or 'none'} to {new.unit or 'none'}."
        elif old != new and key in _SETTINGS:
            name, written = _SETTINGS[key]
            old, new = ("none" if v in (None, "") else written(v) for v in (old, new))
            yield f"{capital(name)}: from {old} to {new}."
        elif old != new:
            yield f"{capital(_OTHERS.get(key, key.replace('_', ' ')))}: changed."


def differences(before: Terms, after: Terms, words: Words) -> list[str]:
    said = [sentence for _, sentence in _lines(before.scenario, after.scenario, words)]
    said += _settings(before.scenario, after.scenario, words)
    if before.question != after.question:
        said.append(f"The question: “{after.question}”")
    return said or (["Nothing that changes a total."] if before != after else [])


def moved(before: Scenario, after: Scenario, own: Sequence[Part], words: Words) -> list[str]:
    """For a stakeholder, whose `own` figures stay as they are."""
    theirs, said = {line.id: line for line in standing(after, own)}, []
    for key, sentence in _lines(before, after, words):
        stays = f" Yours stays at {cost_lines.value(theirs[key], words)}." if key in theirs else ""
        said.append(sentence + stays)
    said += [
        f"Your figure no longer fits, and is not counted: {cost_lines.sentence(part, words)}."
        for part in linked(after, own)
        if part.id not in theirs
    ]
    return [*said, *_settings(before, after, words, _ANALYSTS_OWN)]


def same_cost(overlap: Overlap, words: Words) -> str:
    names = listed(overlap.names) if len(overlap.names) < 4 else f"{len(overlap.names)} people"
    ours, theirs = (cost_lines.title(line, words) for line in (overlap.ours, overlap.theirs))
    return f"My “{ours}” is the same cost as “{theirs}” from {names}"


def outside_scores(report: BinaryReport, policy: FlagPolicy) -> str:
    """A warning for a threshold that no score in the file reaches, or that all of them pass."""
    scores = report.predictions.model.values
    low, high = float(scores.min()), float(scores.max())
    cuts = policy.cuts if policy.is_tuned else ()
    outside = [cut for cut in cuts or () if math.isfinite(cut) and not low <= cut <= high]
    if not outside:
        return ""
    cut, least, most = (plain(report.score.shown(value)) for value in (outside[0], low, high))
    return f"The threshold {cut} is outside the scores, which run from {least} to {most}."

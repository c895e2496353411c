"""The top of a printed record, for a director: what changes, what that saves, and one chart."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from metrics_core.decision.meeting.project import Terms
from metrics_core.decision.record import Record
from metrics_core.formats import about, capital, count, fractional, money, span
from metrics_core.policy.earlier import per_1000
from metrics_core.present.words import changes, verdict
from metrics_core.present.words.earlier import Totals

_MOST_CHANGES = 6


class Bar(NamedTuple):
    name: str
    text: str
    share: float  # of the longest in its group
    style: str  # its class in page.css


class BarGroup(NamedTuple):
    title: str
    bars: list[Bar]


def _saving(record: Record) -> float | None:
    """On new cases where that is known, and otherwise on the file."""
    if record.expected and record.expected.saving is not None:
        return record.expected.saving
    if record.today and record.today.cost is not None and record.outcomes.cost is not None:
        return record.today.cost - record.outcomes.cost
    return None


def headline(record: Record) -> str:
    words, now, before = record.agreed.words, record.outcomes, record.today
    text = capital(verdict.acts(now, words))
    if (
        before
        and before.flagged
        and not now.actions
        and count(before.flagged) != count(now.flagged)
    ):
        text += f" instead of {count(before.flagged)}"
    saving, baseline = _saving(record), record.baseline
    if not (saving and baseline):
        return f"{text}."
    ends = record.expected.saving_interval if record.expected else None
    amount = about(abs(saving), words.unit, ends or ())
    if saving < 0:
        return f"{text}, which costs about {amount} more than {baseline.rule}."
    if words.automates:
        return f"{text}. That saves about {amount} against {baseline.rule}."
    verb = "gain" if (now.cost or 0) < 0 else "save"
    return f"{text}, and {verb} about {amount} against {baseline.rule}."


def detail(record: Record) -> str:
    """What the figures are for, and how sure the saving is."""
    words, expected, baseline = record.agreed.words, record.expected, record.baseline
    cases, scope = words.many("case"), record.scope_elsewhere
    if baseline and expected and (ends := expected.saving_interval) and _saving(record):
        reach = span(ends, lambda end: about(end, words.unit, ends))
        said = [f"That is on new {cases}, {scope}, with a 95% range of {reach}."]
        if ends[0] <= 0 < ends[1]:
            said.append(f"That includes no gain, so {baseline.rule} may be as good.")
    elif _saving(record):
        said = [
            f"That is on the file, {scope}. It was too small to say what new {cases} will cost."
        ]
    else:
        said = [f"That is {scope}."]
        if expected:
            kind = "profit" if expected.cost < 0 else "cost"
            total = about(abs(expected.cost), words.unit)
            said.append(f"On new {cases}, expect a {kind} of about {total}.")
    if record.earlier and not baseline:
        said.append(
            f"The model is new, and the file lacked decision {record.earlier.number}'s scores, so "
            "there is no saving to give."
        )
    return " ".join(said)


def _group(title: str, values: dict[str, float], write: Callable[[float], str]) -> BarGroup:
    longest = max(abs(value) for value in values.values()) or 1
    styles = ("before", "agreed")
    return BarGroup(
        title,
        [
            Bar(name, write(value), abs(value) / longest, style)
            for (name, value), style in zip(values.items(), styles, strict=True)
        ],
    )


def _outcomes_alone(record: Record) -> list[BarGroup]:
    now = record.outcomes
    sizes = {"tp": ("Caught", now.tp), "fn": ("Missed", now.fn), "fp": ("False alarms", now.fp)}
    longest = max(size for _, size in sizes.values()) or 1
    bars = [Bar(name, count(size), size / longest, cell) for cell, (name, size) in sizes.items()]
    return [BarGroup("Outcomes", bars)]


def chart(record: Record) -> tuple[str, list[BarGroup]]:
    """Its caption, and a pair of bars for the workload, the catch and the money."""
    words, own = record.agreed.words, f"Decision {record.number}"
    rules: dict[str, Totals]
    if record.baseline and record.today:
        caption = f"On the file, {record.scope_elsewhere}"
        rules = {record.baseline.label: dict(record.today), own: dict(record.outcomes)}
    elif record.earlier:
        caption = f"Each on its own file and costs, per 1,000 {words.many('case')}"
        rules = {
            f"Decision {record.earlier.number}": record.earlier.per_1000,
            own: per_1000(record.outcomes, record.cases),
        }
    else:
        return f"On the file, {record.scope_elsewhere}", _outcomes_alone(record)

    def of(key: str, sign: int = 1) -> dict[str, float]:
        return {name: sign * (totals.get(key) or 0) for name, totals in rules.items()}

    write = count if record.baseline and record.today else fractional
    groups = [
        _group(f"{capital(words.many('case'))} flagged", of("flagged"), write),
        _group(f"{capital(words.many('positive'))} caught", of("tp"), write),
    ]
    if all(totals.get("cost") is not None for totals in rules.values()):
        title, sign = ("Profit", -1) if (record.outcomes.cost or 0) < 0 else ("Cost", 1)
        groups.append(_group(title, of("cost", sign), lambda total: money(total, words.unit)))
    return caption, groups


def differences(record: Record) -> list[str]:
    """From the decision that it supersedes: the model, the costs and the rule."""
    earlier, words = record.earlier, record.agreed.words
    if earlier is None:
        return []
    model = "The same." if earlier.same_model else f"A new one, in {record.policy.score.in_words}."
    agreed, before = (
        Terms(replace(own, threshold=None, today="", words=words))
        for own in (record.agreed, earlier.agreed)
    )
    costs = changes.differences(before, agreed, words)
    if len(costs) > _MOST_CHANGES:
        costs = [*costs[:_MOST_CHANGES], f"And {len(costs) - _MOST_CHANGES} more."]
    then = earlier.policy.sentence(earlier.agreed.words)
    is_same = earlier.same_model and then == record.policy.sentence(words)
    scale = "" if earlier.same_model else ", on the earlier model's scale"
    return [
        f"Model: {model}",
        f"Costs and limits: {' '.join(costs) or 'The same.'}",
        "Rule: The same." if is_same else f"Rule: It was to {then}{scale}.",
    ]

"""From the answers to a start's questions, to a scenario."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from metrics_core import formats
from metrics_core.errors import InputError
from metrics_core.scenario.costs import Assumption, Cost
from metrics_core.scenario.scenario import Scenario
from metrics_core.scenario.starts import Ask, Line, Start
from metrics_core.scenario.words import NOUNS, Words

Answer = float | str | bool | None  # a number, a column's name, a tick, or nothing


def nouns(start: Start, own: Words) -> Words:
    """The job's, except where the analyst has given their own."""
    given = {key: word for key, word in vars(own).items() if word != getattr(Words(), key)}
    return replace(start.words, **given)


def column_for(ask: Ask, columns: Sequence[str], amount: str | None) -> str | None:
    named = (name for hint in ask.hints for name in columns if hint in name.casefold())
    return next(named, amount if ask.is_amount else None)


def _is_answered(line: Line, answers: Mapping[str, Answer]) -> bool:
    has_size = not line.sizes or any(answers.get(key) is not None for key in line.sizes)
    return has_size and all(answers.get(key) is not None for key in (*line.times, *line.unless))


def _lines(start: Start, answers: Mapping[str, Answer]) -> list[Line]:
    """Lines that a rate of 100% brings to nothing are left out, unless an answer would go too."""

    def keys(lines: Sequence[Line]) -> set[str]:
        return {key for line in lines for key in (*line.sizes, *line.times)}

    answered = [line for line in start.lines if _is_answered(line, answers)]
    live = [line for line in answered if all(answers[key] != 1 for key in line.unless)]
    return live if keys(live) == keys(answered) else answered


def _cost(line: Line, start: Start, answers: Mapping[str, Answer], amount: str | None) -> Cost:
    sizes = [size for key in line.sizes if (size := answers.get(key)) is not None]
    names = {ask.key: ask.assumption for ask in start.asks}
    column = next((size for size in sizes if isinstance(size, str)), None)
    each = sum(size for size in sizes or [1] if not isinstance(size, str))
    sign = -1 if line.gain else 1
    return Cost(
        line.on,
        sign * each + 0.0,
        0 if column is None else sign,
        line.name,
        column="" if column in (None, amount) else str(column),
        times=[names[key] for key in line.times],
        unless=[names[key] for key in line.unless],
        spend=line.spend or None,
    )


def _sharing_answers(lines: Sequence[Line], costs: Sequence[Cost]) -> list[Cost]:
    """A line that is sized by the same answers as an earlier one follows that one."""
    first: dict[tuple[str, ...], str] = {}
    linked = []
    for line, cost in zip(lines, costs, strict=True):
        leader = first.setdefault(line.sizes, cost.id) if line.sizes else cost.id
        linked.append(cost if leader == cost.id else replace(cost, same_as=leader))
    return linked


def started(
    start: Start, answers: Mapping[str, Answer], before: Scenario, amount: str | None = None
) -> Scenario:
    """`before` with this job's lines, limits and nouns. `amount` names the amount's column."""
    words, fields = nouns(start, before.words), {}
    for ask in start.asks:
        answer: Any = answers.get(ask.key)
        if answer is None and ask.needed:
            raise InputError(f"This still needs an answer, even a rough one: {asked(ask, words)}")
        if ask.sets and answer:
            value = ask.ticked if ask.kind == "tick" else answer
            fields[ask.sets] = round(1 - value, 12) if ask.rest else value
    action = formats.capital(words.one("action"))
    lines = [
        replace(one, name=one.name.replace("{Action}", action)) for one in _lines(start, answers)
    ]
    costs = [_cost(line, start, answers, amount) for line in lines]
    if words.automates:
        _require_terms_of_automation(answers, before)
    elif start.lines and not any(c.on != "flagged" and (c.each or c.per_amount) for c in costs):
        raise InputError("Give both costs, even roughly. You can refine them afterwards.")
    used = {name for cost in costs for name in cost.assumptions}
    assumptions = [
        Assumption(ask.assumption, float(answers[ask.key] or 0), ask.kind == "rate")
        for ask in start.asks
        if ask.assumption in used
    ]
    today = start.today if before.threshold is None and not before.today else before.today
    scenario = replace(
        before,
        costs=costs,
        assumptions=assumptions,
        words=words,
        job=start.key,
        **{"today": today, **fields},
    )
    return replace(scenario, costs=_sharing_answers(lines, scenario.costs))  # which now have ids


def _require_terms_of_automation(answers: Mapping[str, Answer], before: Scenario) -> None:
    has_costs = answers.get("referred") and (answers.get("wrong") or before.class_costs)
    if not (has_costs or answers.get("accuracy")):
        raise InputError("Give both costs, even roughly, or the accuracy that you need.")


def asked(ask: Ask, words: Words) -> str:
    return ask.question.format(**{noun: words.one(noun) for noun in NOUNS})

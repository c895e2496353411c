"""Limits in a stakeholder's words, which are those of their job where it has its own."""

from collections.abc import Sequence

from metrics_core import formats
from metrics_core.scenario.limits import LIMITS, Phrasing
from metrics_core.scenario.scenario import Scenario
from metrics_core.scenario.words import NOUNS, Words

SURE = ", and be 95% sure of it"


def nouns(words: Words, actions: Sequence[str] = (), scope: str = "") -> dict[str, str]:
    """The placeholders of a limit's texts. {strong} and {spared} concern the stronger action."""
    found = {noun: words.many(noun) for noun in NOUNS} | {"scope": scope}
    if len(actions) == 2:
        return found | {
            "strong": f"decisions to “{actions[1]}”",
            "spared": f"spared “{actions[1]}”",
        }
    if words.automates:
        return found | {"strong": "flags", "spared": "automated"}
    return found | {"strong": "flags", "spared": "left alone"}


def label(key: str, words: Words, actions: Sequence[str] = ()) -> str:
    return LIMITS[key].label.format(**nouns(words, actions))


def wording(key: str, scenario: Scenario, words: Words, scope: str) -> Phrasing:
    """With only {value} left to fill in."""
    found = LIMITS[key].for_jobs.get(scenario.job, LIMITS[key].phrasing)
    values = nouns(words, scenario.actions, scope) | {"value": "{value}"}
    return found._replace(name=found.name.format(**values), clause=found.clause.format(**values))


def figure(key: str, value: float, words: Words) -> str:
    """A value of a limit, with its unit."""
    if LIMITS[key].unit == "cases":
        return formats.counted(value, *words.forms("action"))
    if LIMITS[key].unit == "money":
        return formats.money(value, words.unit)
    return formats.share(value)


def clause(key: str, value: float, scenario: Scenario, words: Words, scope: str) -> str:
    found = wording(key, scenario, words, scope)
    shown = round(1 - value, 12) if found.rest else value
    said = found.clause.replace("{value}", figure(key, shown, words), 1)
    return said + SURE if scenario.sure and LIMITS[key].is_floor else said


def clauses(scenario: Scenario, words: Words, scope: str) -> list[str]:
    return [clause(key, value, scenario, words, scope) for key, value in scenario.limits.items()]

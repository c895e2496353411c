"""Limits in a stakeholder's words, which are those of their job where it has its own."""

from typing import NamedTuple

from metrics_core import formats
from metrics_core.scenario.scenario import FLOORS, Scenario
from metrics_core.scenario.words import Words


class Wording(NamedTuple):
    """With {value}, {scope} and the plural nouns. {strong} is what a rule-in cut is about."""

    name: str  # for a list of limits to choose from
    clause: str
    usual: float = 0.0  # a share to start from
    rest: bool = False  # people say the other share: 70% approved, for 30% flagged


_GENERAL = {
    "capacity": Wording("A capacity: only so many {action}", "at most {value} {scope}"),
    "budget": Wording("A budget: only so much to spend", "spend at most {value} {scope}"),
    "max_share": Wording("A ceiling on the share flagged", "flag at most {value} of {case}", 0.1),
    "min_recall": Wording(
        "A share of {positive} to catch (recall)", "catch at least {value} of {positive}", 0.95
    ),
    "min_precision": Wording(
        "A share of {strong} that must be right (precision)",
        "at least {value} of {strong} must be right",
        0.25,
    ),
    "min_specificity": Wording(
        "A share of {negative} to be {spared} (specificity)",
        "at least {value} of {negative} must be {spared}",
        0.9,
    ),
    "min_npv": Wording(
        "A share of those left alone that must be {negative} (NPV)",
        "at least {value} of the {case} left alone must be {negative}",
        0.99,
    ),
}
_FOR_JOBS = {
    ("lending", "max_share"): Wording(
        "A floor on the approval rate", "approve at least {value} of {case}", 0.3, rest=True
    ),
    ("lending", "min_npv"): Wording(
        "A ceiling on the bad rate",
        "at most {value} of those approved may be {positive}",
        0.96,
        True,
    ),
    ("screening", "min_recall"): Wording(
        "A floor on sensitivity", "find at least {value} of {positive}", 0.95
    ),
}
SURE = ", and be 95% sure of it"


def wording(key: str, scenario: Scenario, words: Words, scope: str) -> Wording:
    """With only {value} left to fill in."""
    found = _FOR_JOBS.get((scenario.job, key), _GENERAL[key])
    strongest = f"“{scenario.actions[1]}”" if scenario.has_two_actions else ""
    values = {
        **{noun: words.many(noun) for noun in ("case", "positive", "negative", "action")},
        "value": "{value}",
        "scope": scope,
        "strong": f"decisions to {strongest}" if strongest else "flags",
        "spared": f"spared {strongest}" if strongest else "left alone",
    }
    return found._replace(name=found.name.format(**values), clause=found.clause.format(**values))


def clause(key: str, value: float, scenario: Scenario, words: Words, scope: str) -> str:
    found = wording(key, scenario, words, scope)
    if key == "capacity":
        figure = formats.counted(value, *words.forms("action"))
    elif key == "budget":
        figure = formats.money(value, words.unit)
    else:
        figure = formats.share(round(1 - value, 12) if found.rest else value)
    return found.clause.replace("{value}", figure, 1) + SURE * (scenario.sure and key in FLOORS)


def clauses(scenario: Scenario, words: Words, scope: str) -> list[str]:
    return [clause(key, value, scenario, words, scope) for key, value in scenario.limits.items()]

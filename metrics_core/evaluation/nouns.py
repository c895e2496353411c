"""What to call a positive case until the user says."""

import re
from dataclasses import replace

from metrics_core.predictions import Predictions
from metrics_core.scenario import Scenario, Words

# Parts of a label or header that say nothing about what is being looked for.
_EMPTY = re.compile(
    r"is|has|was|did|y|t|f|[\d.]+|yes|true|wahr|vrai|oui|ja|s[ií]|pos|positive|actuals?|truth|"
    r"ground|gt|labels?|target|class|clf|outcome|obs|observed|result|flag|column|status|value",
    re.IGNORECASE,
)


def subject(predictions: Predictions) -> str:
    """The positive class in a word or two ("fraud" for is_fraud = 1), or "" if nothing says."""
    label = predictions.positive
    if not _EMPTY.fullmatch(label):
        return label if len(label) <= 30 else ""
    header = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(predictions.columns.get("actual") or ""))
    parts = [part for part in re.findall(r"[^\W_]+", header) if not _EMPTY.fullmatch(part)]
    name = " ".join(parts).lower()
    # With 0 as the positive class, the header names the other one.
    affirms = label.casefold() not in ("0", "0.0", "f")
    return name if affirms and len(name) <= 30 else ""


def words_for(predictions: Predictions, scenario: Scenario) -> Words:
    given = scenario.words
    if scenario.actions and (scenario.has_two_actions or given.action == Words().action):
        given = replace(given, action=scenario.actions[0])
    if predictions.task != "binary" or given.positive != Words().positive:
        return given
    name = subject(predictions)
    if not name or "/" in name:
        return given
    plain = re.fullmatch(r"[^\W\d_]+( [^\W\d_]+)*", name) and name.casefold() not in ("no", "false")
    return replace(given, positive=f"{name} case" if plain else f"“{name}” case")

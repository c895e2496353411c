"""Reading a cost line or an assumption back from its sentence: words/cost_lines.py in reverse."""

import math
import re
from dataclasses import replace
from decimal import Decimal
from itertools import product
from typing import Any

from metrics_core.errors import InputError
from metrics_core.formats import with_unit
from metrics_core.present.words import cost_lines
from metrics_core.scenario import OUTCOMES, Assumption, Cost, Scenario

_PLAIN_MARKS = str.maketrans("“”„«»‘’‚×−–", '"""""\'\'\'x--')
# Not 3,5 or 1.200, which mean different sums in different countries.
_NUMBER = r"(?![1-9]\d{0,2}\.\d\d0(?!\d))((?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?)"


def key_of(text: str) -> str:
    """Without what a mail program may change: spaces, capitals and the shape of quotes."""
    text = re.sub(r"(?<=\d)([.,]?)\s+(?=[.,]?\d)", r"\1_", text)  # two numbers stay two
    return "".join(text.translate(_PLAIN_MARKS).casefold().split())


def assumption_in(number: int, sentence: str, project: Scenario) -> Assumption:
    """From ": “Margin” is 20%." A rate is read as a share of an amount is, and a sum as a sum."""
    said = key_of(sentence).removesuffix(".")
    for ours in project.assumptions:
        if (value := said.removeprefix(key_of(f": “{ours.name}” is"))) != said:
            verb, value = "gains" if value.startswith("-") else "costs", value.removeprefix("-")
            field, tail = ("per_amount", "ofitsamount") if ours.is_rate else ("each", "")
            found = _figures(verb + value + tail, project.words.unit) or {}
            if list(found) == [field]:
                same = math.isclose(found[field], ours.value, rel_tol=1e-11)
                return ours if same else replace(ours, value=found[field])
    raise InputError(
        f"Assumption {number} cannot be read: {sentence.lstrip(': ')[:200]} It must be one of this "
        "project's, as a percentage if it is a rate. Correct it here, or enter the proposal "
        "by hand."
    )


def line_in(sentence: str, project: Scenario) -> Cost | None:
    """From ", Chargeback: A missed fraud costs its amount plus 25." or the same without a name."""
    for colon in re.finditer(":", sentence[:200]):
        name, said = sentence[: colon.start()], key_of(sentence[colon.end() :]).removesuffix(".")
        if name[:1] not in ("", ","):
            continue
        for on, action in product(OUTCOMES, ("", *project.actions)):
            subject = key_of(cost_lines.subject(on, project.words, action))
            if said.startswith(subject):
                bare, named = _without_names(said[len(subject) :], project)
                if found := _figures(bare, project.words.unit):
                    return Cost(on, name=name[1:], action=action, **found, **named)  # type: ignore[arg-type]
    return None


def _without_names(said: str, project: Scenario) -> tuple[str, dict[str, Any]]:
    """A sentence as it would be with no assumptions and no column, and those that it had."""
    named: dict[str, Any] = {"times": [], "unless": []}
    forms = (("times", "× “{}”"), ("unless", "× (1 − “{}”)"))
    ends = {
        key_of(f.format(a.name)): (key, a.name) for key, f in forms for a in project.assumptions
    }
    while end := next((end for end in ends if said.endswith(end)), None):
        said = said.removesuffix(end)
        named[ends[end][0]].insert(0, ends[end][1])
    for entry in project.assumptions:
        if said[5:] == key_of(f"“{entry.name}”"):  # costs, or gains, the assumption itself
            said = f"{said[:5]}1"
            named["times"].insert(0, entry.name)
    for column in project.columns:
        if (its := key_of(f"its “{column}”")) in said:
            said, named["column"] = said.replace(its, "itsamount"), column
    return said.removesuffix(",all"), named


def _figures(said: str, unit: str) -> dict[str, float] | None:
    """The reverse of `cost_lines.sentence`, on its `key_of`."""
    if said == "costsnothing":
        return {"each": 0}
    before, after = (re.escape(key_of(part)) for part in with_unit("\0", unit).split("\0"))
    figure = re.compile(
        rf"(^costs|^gains|plus|andgains)(?:(?:{_NUMBER}%of)?(itsamount)|"
        rf"(?:{before})?{_NUMBER}(?:{after})?)"
    )
    found: dict[str, float] = {}
    position, sign = 0, 1
    while match := figure.match(said, position):
        verb, share, of_amount, each = match.groups()
        field = "per_amount" if of_amount else "each"
        if field in found or (not found and verb not in ("costs", "gains")):
            return None
        sign = -1 if verb.endswith("gains") else sign
        value = Decimal((each or share or "100").replace(",", "")) / (100 if of_amount else 1)
        found[field], position = float(sign * value), match.end()
    return found if position == len(said) else None

"""Cost lines and assumptions as sentences."""

from metrics_core import formats
from metrics_core.scenario import Assumption, Cost, Scenario, Words, limit_words
from metrics_core.scenario.costs import CLASS_COST

_MOST_PAIRS, _MOST_PRICES = 4, 8
_OF_AUTOMATION = {
    "fn": "Each wrong answer let through",
    "fp": "Each needless referral",
    "tp": "Each wrong answer stopped",
    "tn": "Each right answer automated",
}


def subject(on: str, words: Words, action: str = "") -> str:
    """What a line is charged on, as the start of a sentence."""
    positive, negative = words.one("positive"), words.one("negative")
    by = f" ({action})" if action else ""
    if words.automates and on in _OF_AUTOMATION:
        return _OF_AUTOMATION[on]
    return {
        "flagged": f"Each {action or words.one('action')}",
        "fn": f"A missed {positive}",
        "fp": f"A false alarm{by}",
        "tp": f"A caught {positive}{by}",
        "tn": f"Each {negative} left alone",
        "under": "Each unit too low",
        "over": "Each unit too high",
    }[on]


def title(line: Cost | Assumption, words: Words) -> str:
    if isinstance(line, Assumption) or line.name:
        return line.name
    return formats.capital(subject(line.on, words, line.action).split(" ", 1)[1])


def figure_title(line: Cost | Assumption, field: str, words: Words) -> str:
    """A line's title, and which of its figures where it has two."""
    if isinstance(line, Assumption):
        return line.name
    if not (line.each and line.per_amount):  # unnamed lines can differ only in their columns
        return title(line, words) + (f" ({line.column})" if line.column and not line.name else "")
    part = "fixed part" if field == "each" else f"share of {line.column or 'amount'}"
    return f"{title(line, words)} ({part})"


def is_money(line: Cost | Assumption, field: str) -> bool:
    """Whether a figure is a sum, and not a share."""
    return not line.is_rate if isinstance(line, Assumption) else field == "each"


def value(line: Cost | Assumption, words: Words) -> str:
    """The figures without their subject: "its amount plus 25", "gains 8", "87.5%"."""
    if isinstance(line, Assumption):
        return formats.share(line.value) if line.is_rate else formats.price(line.value, words.unit)
    return _predicate(line, words, bare=True)


def _predicate(line: Cost, words: Words, *, bare: bool = False) -> str:
    whole = f"its “{line.column}”" if line.column else "its amount"
    rate = abs(line.per_amount)
    factors = [*(f"“{n}”" for n in line.times), *(f"(1 − “{n}”)" for n in line.unless)]
    each = formats.price(abs(line.each), words.unit)
    if line.only_combines and line.each and line.times:  # the offer itself, and not 1 times it
        each = factors.pop(0)
    figures = [
        (line.per_amount, whole if rate == 1 else f"{formats.share(rate)} of {whole}"),
        (line.each, each),
    ]
    phrases = [
        f"{verb}{' plus '.join(parts)}"
        for verb, sign in (("" if bare else "costs ", 1), ("gains ", -1))
        if (parts := [text for figure, text in figures if figure * sign > 0])
    ]
    if not phrases:
        return "nothing" if bare else "costs nothing"
    times = ", all" if factors and line.each and line.per_amount else ""
    return " and ".join(phrases) + times + "".join(f" × {factor}" for factor in factors)


def sentence(line: Cost | Assumption, words: Words) -> str:
    """A missed fraud costs its amount plus 25."""
    if isinstance(line, Assumption):
        return f"“{line.name}” is {value(line, words)}"
    return f"{subject(line.on, words, line.action)} {_predicate(line, words)}"


def class_costs(scenario: Scenario, words: Words) -> list[str]:
    """What a line on the class costs rests on: each price, the dearest first, with its pairs."""
    if not any(line.column == CLASS_COST for line in scenario.costs):
        return []
    pairs: dict[float, list[str]] = {}
    for cell in sorted(scenario.class_costs, key=lambda cell: -cell.each):
        pairs.setdefault(cell.each, []).append(f"“{cell.actual}” answered as “{cell.predicted}”")

    def some(own: list[str]) -> str:
        rest = formats.counted(len(own) - _MOST_PAIRS, "other pair", "other pairs")
        return formats.listed([*own[:_MOST_PAIRS], rest] if len(own) > _MOST_PAIRS else own)

    said = [
        f"The class cost is {formats.price(each, words.unit)} for {some(own)}."
        for each, own in list(pairs.items())[:_MOST_PRICES]
    ]
    if len(pairs) > _MOST_PRICES:
        said.append("The cheaper class costs are in the scenario's JSON.")
    return said


def limits(scenario: Scenario, words: Words, scope: str) -> list[str]:
    """Each limit as a clause, in a stakeholder's words."""
    return limit_words.clauses(scenario, words, scope)

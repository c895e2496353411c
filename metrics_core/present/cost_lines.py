"""Cost lines and limits as sentences."""

from metrics_core import formats
from metrics_core.scenario import Cost, Scenario, Words


def subject(on: str, words: Words) -> str:
    """What a line is charged on, as the start of a sentence."""
    positive, negative = words.one("positive"), words.one("negative")
    return {
        "flagged": f"Each {words.one('action')}",
        "fn": f"A missed {positive}",
        "fp": "A false alarm",
        "tp": f"A caught {positive}",
        "tn": f"Each {negative} left alone",
        "under": "Each unit too low",
        "over": "Each unit too high",
    }[on]


def title(line: Cost, words: Words) -> str:
    return line.name or formats.capital(subject(line.on, words).split(" ", 1)[1])


def figure_title(line: Cost, field: str, words: Words) -> str:
    """A line's title, and which of its figures where it has two."""
    part = "fixed part" if field == "each" else "share of amount"
    return f"{title(line, words)} ({part})" if line.each and line.per_amount else title(line, words)


def _share(rate: float) -> str:
    if rate == 1:
        return "its amount"
    return f"{formats.plain(float(f'{rate * 100:.12g}'))}% of its amount"


def sentence(line: Cost, words: Words) -> str:
    """A missed fraud costs its amount plus 25."""
    figures = [
        (line.per_amount, _share(abs(line.per_amount))),
        (line.each, formats.price(abs(line.each), words.unit)),
    ]
    phrases = [
        f"{verb} {' plus '.join(parts)}"
        for verb, sign in (("costs", 1), ("gains", -1))
        if (parts := [text for value, text in figures if value * sign > 0])
    ]
    return f"{subject(line.on, words)} {' and '.join(phrases) or 'costs nothing'}"


def limits(scenario: Scenario, words: Words, scope: str) -> list[str]:
    """Each limit as a clause, in a stakeholder's words."""
    clauses = []
    if scenario.capacity is not None:
        clauses.append(
            f"at most {formats.counted(scenario.capacity, *words.forms('action'))} {scope}"
        )
    if scenario.min_recall:
        share = formats.percent(scenario.min_recall, 1)
        clauses.append(f"catch at least {share} of {words.many('positive')}")
    if scenario.min_precision:
        clauses.append(
            f"at least {formats.percent(scenario.min_precision, 1)} of flags must be right"
        )
    return clauses

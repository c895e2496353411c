"""A task's own terms in place of the usual ones, put in where a text is shown.

Sentences are written once, in the terms of flagging. Automation is the same problem under other
names, so each renderer passes its text through the report's glossary.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

from metrics_core.formats import capital
from metrics_core.options import Options
from metrics_core.scenario.words import Words

T = TypeVar("T")

# The longest phrase that matches is taken. No replacement holds a term, so a text can pass twice.
REFERRING = {
    "false alarm": "needless referral",
    "false alarms": "needless referrals",
    "false-alarm": "needless-referral",
    "flag": "refer",
    "flags": "refers",
    "flagged": "referred",
    "flagging": "referring",
    "unflagged": "automated",
    "go unflagged": "are automated",
    "not flagged": "automated",
    "left alone": "automated",
    "Left alone": "Rightly automated",  # with a capital, it is the outcome's name
    "flag nothing": "automate everything",
    "flagging nothing": "automating everything",
    "of flags": "of referrals",
    "closely flags": "closely referrals",
    "flags are right": "referrals are needed",
    "flags that are right": "referrals that are needed",
    "of flags that are right": "of referrals that are needed",
    "flags must be right": "referrals must be needed",
    "of flags must be right": "of referrals must be needed",
    "of flags that must be right": "of referrals that must be needed",
    "catch": "stop",
    "catches": "stops",
    "catching": "stopping",
    "caught": "stopped",
    "each catch": "each wrong answer stopped",
    "one catch": "one wrong answer stopped",
    "missed": "let through",
    "missed gains": "forgone gains",
    "a miss": "a wrong answer",
    "one miss": "one wrong answer",
    "each miss": "each wrong answer",
    "average miss": "average wrong answer",
    "known misses": "known to get through",
    "costliest misses": "costliest wrong answers",
}
_WRITTEN = (
    *("name", "reason", "comment", "question", "project", "recorded_by", "column"),
    *("unit", "period"),
)


def _any_of(phrases: Any) -> str:
    return "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from _strings(list(value.values()))
    elif isinstance(value, list | tuple):
        for entry in value:
            yield from _strings(entry)


def written_in(value: Any) -> list[str]:
    """What people wrote in a scenario, a meeting or a record, found by its fields' names."""
    if isinstance(value, list | tuple):
        return [text for entry in value for text in written_in(entry)]
    if not (is_dataclass(value) or hasattr(value, "model_dump")):
        return []
    own = vars(value)
    texts = [own[name] for name in _WRITTEN if isinstance(own.get(name), str)]
    if isinstance(value, Options):  # a file's title quotes its conditions
        texts += value.where or ()
    if isinstance(value, Words):  # the other nouns are the task's own
        texts += [form for noun in value.forms("case") for form in (noun, capital(noun))]
    return texts + written_in(list(own.values()))


class Glossary:
    """`own` holds what people wrote, in any nesting. That, and anything in “quotes”, is kept.

    >>> say = Glossary(REFERRING, ["We flag too much"])
    >>> say("Flagged: 3 false alarms in “flag”. Reason: We flag too much")
    'Referred: 3 needless referrals in “flag”. Reason: We flag too much'
    """

    def __init__(self, terms: Mapping[str, str], *own: Any) -> None:
        self.terms, self._own = terms, own
        found = rf"(?<![\w-])(?i:{_any_of(terms)})(?![\w=])"
        lines = (line.strip() for text in _strings(own) for line in text.splitlines())
        # A page may show a text with its spaces tidied.
        kept = {f for s in lines if terms and re.search(found, s) for f in (s, " ".join(s.split()))}
        whole = [rf"(?<!\w)(?:{_any_of(kept)})(?!\w)"] if kept else []
        self._pattern = re.compile("|".join(["“[^“”]*”", *whole, f"(?P<term>{found})"]))

    def keeping(self, *own: Any) -> "Glossary":
        return Glossary(self.terms, *self._own, *own) if self.terms else self

    def _replacement(self, found: re.Match[str]) -> str:
        if not (term := found["term"]):
            return found[0]
        new = self.terms.get(term) or self.terms.get(term.lower(), term)
        return new[0].upper() + new[1:] if term[0].isupper() else new

    def __call__(self, value: T) -> T:
        """A text, or a copy of a list, dict or dataclass with every text in it reworded."""
        return self._reworded(value) if self.terms else value

    def _reworded(self, value: Any) -> Any:
        if isinstance(value, str):
            return self._pattern.sub(self._replacement, value)
        if isinstance(value, dict):
            return {key: self._reworded(entry) for key, entry in value.items()}
        if isinstance(value, tuple) and hasattr(value, "_make"):
            return value._make(map(self._reworded, value))
        if isinstance(value, list | tuple):
            return type(value)(map(self._reworded, value))
        if is_dataclass(value) and not isinstance(value, type):
            copy = object.__new__(type(value))  # some have an `__init__` of their own
            vars(copy).update(
                {f.name: self._reworded(getattr(value, f.name)) for f in fields(value)}
            )
            return copy
        return value


USUAL = Glossary({})


def glossary_for(automates: bool, *parts: Any) -> Glossary:
    """`parts` are the scenarios, records and the like whose texts are to be shown."""
    return Glossary(REFERRING, written_in(parts)) if automates else USUAL

"""The user's own nouns and unit."""

from dataclasses import dataclass, fields

from metrics_core.scenario import valid

LONGEST_WORD = 40


def plural(noun: str) -> str:
    if noun.endswith(("s", "x", "ch", "sh")):
        return noun + "es"
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return noun[:-1] + "ies"
    return noun + "s"


@dataclass(frozen=True)
class Words:
    """Nouns in the singular. Write an irregular plural after a slash: "person/people".

    >>> words = Words(case="person/people", positive="leaver")
    >>> words.one("case"), words.many("case"), words.many("positive")
    ('person', 'people', 'leavers')
    """

    case: str = "case"  # one row: payment
    positive: str = "real case"  # what is looked for: fraud
    negative: str = "ordinary case"  # the rest: good customer
    action: str = "check"  # what happens to a flagged case: review
    unit: str = ""  # of the costs: £, EUR, hours

    __pydantic_config__ = valid.STRICT

    def __post_init__(self) -> None:
        for entry in fields(self):
            word = valid.text(
                getattr(self, entry.name), f"The word for '{entry.name}'", LONGEST_WORD
            )
            object.__setattr__(self, entry.name, word or entry.default)

    def forms(self, noun: str) -> tuple[str, str]:
        """The singular and plural of `case`, `positive`, `negative` or `action`."""
        one, _, many = (part.strip() for part in getattr(self, noun).partition("/"))
        return one, many or plural(one)

    def one(self, noun: str) -> str:
        return self.forms(noun)[0]

    def many(self, noun: str) -> str:
        return self.forms(noun)[1]

"""The user's own nouns and unit."""

from dataclasses import fields
from typing import Annotated

from pydantic.dataclasses import dataclass

from metrics_core.scenario.valid import CONFIG, PRINTABLE, refuses_as, trimmed

NOUNS = ("case", "positive", "negative", "action")
LONGEST_WORD = 40
AUTOMATION = {"positive": "wrong answer", "negative": "right answer", "action": "referral"}

Word = Annotated[str, trimmed(LONGEST_WORD), PRINTABLE]


def plural(noun: str) -> str:
    if noun.endswith(("s", "x", "ch", "sh")):
        return noun + "es"
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return noun[:-1] + "ies"
    return noun + "s"


@refuses_as("The wording")
@dataclass(frozen=True, config=CONFIG)
class Words:
    """Nouns in the singular. Write an irregular plural after a slash: "person/people".

    >>> words = Words(case="person/people", positive="leaver")
    >>> words.one("case"), words.many("case"), words.many("positive")
    ('person', 'people', 'leavers')
    """

    case: Word = "case"  # one row: payment
    positive: Word = "real case"  # what is looked for: fraud
    negative: Word = "ordinary case"  # the rest: good customer
    action: Word = "check"  # what happens to a flagged case: review
    unit: Word = ""  # of the costs: £, EUR, hours

    def __post_init__(self) -> None:
        for entry in fields(self):
            if not getattr(self, entry.name):
                object.__setattr__(self, entry.name, entry.default)

    @property
    def automates(self) -> bool:
        """Whether these are the nouns of automation, which that task always has."""
        return all(getattr(self, noun) == word for noun, word in AUTOMATION.items())

    @property
    def verb(self) -> str:
        """What is done to a flagged case. The action's noun serves, as "review" does."""
        return "refer" if self.automates else self.one("action")

    def forms(self, noun: str) -> tuple[str, str]:
        """The singular and plural of `case`, `positive`, `negative` or `action`."""
        one, _, many = (part.strip() for part in getattr(self, noun).partition("/"))
        return one, many or plural(one)

    def one(self, noun: str) -> str:
        return self.forms(noun)[0]

    def many(self, noun: str) -> str:
        return self.forms(noun)[1]

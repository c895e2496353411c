"""What a saving is measured against, and what to call that."""

from dataclasses import dataclass
from typing import Any, Literal

ASSUMED_THRESHOLD = 0.5


@dataclass(frozen=True)
class Baseline:
    """The source travels with every saving, so that an assumption is never shown as a fact.

    >>> Baseline("given").name, Baseline("assumed").name, Baseline("decision", 2).label
    ('today', 'the default threshold of 0.5', 'Decision 2')
    """

    source: Literal["given", "file", "decision", "assumed"]
    decision: int | None = None  # its number, where that is the source
    assumes: Literal["automation"] | None = None  # what is assumed, if not a threshold of 0.5

    @property
    def is_assumed(self) -> bool:
        return self.source == "assumed"

    @property
    def is_today(self) -> bool:
        return self.source in ("given", "file")

    @property
    def name(self) -> str:
        """To follow "against" or "than"."""
        if self.is_today:
            return "today"
        if self.assumes:
            return "automating everything"
        if self.is_assumed:
            return f"the default threshold of {ASSUMED_THRESHOLD}"
        return f"decision {self.decision}"

    @property
    def rule(self) -> str:
        """As the subject or object of a sentence."""
        return "today's rule" if self.is_today else self.name

    @property
    def when(self) -> str:
        """To end a statement of what happens under it."""
        if self.is_today:
            return "today"
        if self.assumes:
            return f"when {self.name}"
        return f"{'at' if self.is_assumed else 'under'} {self.name}"

    @property
    def label(self) -> str:
        """For a table's heading or a chart's key."""
        if self.assumes:
            return "All automated"
        return f"Default {ASSUMED_THRESHOLD}" if self.is_assumed else self.name.capitalize()

    @property
    def reminder(self) -> str:
        """To follow a saving, which a reader takes to be against today unless told otherwise."""
        return "" if self.is_today else f" That is against {self.name}."

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}

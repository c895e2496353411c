"""What a report has to say beyond its numbers."""

from dataclasses import dataclass
from typing import Literal

from metrics_core.notes import Message


@dataclass(frozen=True)
class Finding:
    """Something in the numbers that the reader should know, and what to do about it."""

    code: str
    title: str
    note: Message
    level: Literal["warning", "advice"] = "advice"

    @property
    def message(self) -> str:
        """As the command line words it."""
        return str(self.note)

"""What a report has to say beyond its numbers."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """Something in the numbers that the reader should know, and what to do about it."""

    code: str
    title: str
    message: str
    level: Literal["warning", "advice"] = "advice"

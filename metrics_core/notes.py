"""What the core has to tell a person, and the options that would change it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Remedy(NamedTuple):
    """What to do, and with which option. A front end adds where that option is found."""

    action: str  # a sentence without its full stop: "Name the column"
    option: str  # a keyword of `load`, a field of a scenario, or a choice of the export
    value: str = ""  # what to set it to, if one value is meant
    off: bool = False  # the option is to be left out


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def for_scripts(remedy: Remedy) -> str:
    setting = f"{flag(remedy.option)} {remedy.value}".strip()
    return f"{remedy.action} {'by leaving out' if remedy.off else 'with'} {setting}."


def for_readers(remedy: Remedy) -> str:
    """For those who have no controls: the readers of a report that was sent to them."""
    return f"{remedy.action}."


@dataclass(frozen=True, init=False)
class Note:
    """A text, its remedies and a code to branch on. `str` words it for the command line.

    >>> note = Note("No amount is in use.", Remedy("Name its column", "amount"), code="no_amount")
    >>> print(note)
    No amount is in use. Name its column with --amount.
    >>> worded(note, for_readers)
    'No amount is in use. Name its column.'
    """

    text: str
    remedies: tuple[Remedy, ...]
    code: str

    def __init__(self, message: Message, *remedies: Remedy, code: str = "") -> None:
        """Given another note, this adds to it."""
        if isinstance(message, Note):
            remedies, code = (*message.remedies, *remedies), code or message.code
            message = message.text
        vars(self).update(text=message, remedies=remedies, code=code)

    def __str__(self) -> str:
        return worded(self, for_scripts)

    def after(self, opening: str) -> Note:
        """With something in front, such as the name of the file that it is about."""
        return Note(opening + self.text, *self.remedies, code=self.code)


Message = str | Note  # a plain text is a note with no remedy and no code


def distinct(*groups: Iterable[Message]) -> tuple[Note, ...]:
    """All as notes, in order, and each once."""
    return tuple(dict.fromkeys(Note(message) for group in groups for message in group))


def worded(message: Message, how: Callable[[Remedy], str]) -> str:
    """A note in one front end's words. A plain text stays exactly as it is."""
    if not isinstance(message, Note):
        return message
    return " ".join([message.text, *map(how, message.remedies)]).strip()

"""What the core has to tell a person, and the options that would change it."""

from collections.abc import Callable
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


class Note(str):
    """A text, its remedies and a code to branch on.

    Scripts have always had notes as strings that name flags, so that is the string's own value.
    Any other front end calls `worded`.

    >>> note = Note("No amount is in use.", Remedy("Name its column", "amount"), code="no_amount")
    >>> print(note)
    No amount is in use. Name its column with --amount.
    >>> worded(note, for_readers)
    'No amount is in use. Name its column.'
    """

    text: str
    remedies: tuple[Remedy, ...]
    code: str

    def __new__(cls, text: str, *remedies: Remedy, code: str = "") -> "Note":
        """Given a note as its text, this adds to it."""
        if isinstance(text, Note):
            remedies, code = (*text.remedies, *remedies), code or text.code
            text = text.text
        note = super().__new__(cls, " ".join([text, *map(for_scripts, remedies)]).strip())
        note.text, note.remedies, note.code = text, remedies, code
        return note

    def __getnewargs__(self) -> tuple[str]:
        return (str.__str__(self),)

    def after(self, opening: str) -> "Note":
        """With something in front, such as the name of the file that it is about."""
        return Note(opening + self.text, *self.remedies, code=self.code)


def worded(message: str, how: Callable[[Remedy], str]) -> str:
    """A note in one front end's words. Any other text stays exactly as it is."""
    if not isinstance(message, Note):
        return message
    return " ".join([message.text, *map(how, message.remedies)]).strip()

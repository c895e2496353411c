"""The errors that a user can cause and mend."""

from collections.abc import Sequence
from typing import Any

from metrics_core.notes import Message, Note, Remedy, flag


class InputError(ValueError):
    """Input that cannot be used. Its `note` names the cause and the remedy.

    >>> import metrics_core as mc
    >>> try:
    ...     mc.from_counts(tp=0, fp=0, fn=0, tn=0)
    ... except mc.InputError as error:
    ...     print(error)
    All four counts are zero. Enter at least one case.
    """

    def __init__(self, message: Message = "", *remedies: Remedy, code: str = "") -> None:
        self.note = Note(message, *remedies, code=code)
        super().__init__(str(self.note))


class Question(InputError):
    """Input with more than one sensible reading, which one `load` option settles.

    The app shows `question` with a button for each choice. The message adds the flag that gives
    the same answer on the command line.

    >>> import metrics_core as mc
    >>> table = b"actual,score\\n0,0.2\\n1,0.4\\n1,failed\\n0,0.5\\n"
    >>> try:
    ...     mc.load(table, score="score")
    ... except mc.Question as question:
    ...     print(question.option, question.choices)
    unreadable ('leave-out',)
    >>> mc.load(table, score="score", unreadable="leave-out").rows
    3
    """

    def __init__(self, question: Message, option: str, choices: Sequence[str]) -> None:
        self.option = option
        self.choices = tuple(choices)
        super().__init__(question)
        self.question = str(self.note)

    def __str__(self) -> str:
        shown = ", ".join(f"'{choice[:60]}'" for choice in self.choices[:12])
        more = ", ..." if len(self.choices) > 12 else ""
        return f"{self.note} Answer with {flag(self.option)} and one of: {shown}{more}."

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.note, self.option, self.choices)

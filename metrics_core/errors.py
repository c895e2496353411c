"""The errors that a user can cause and mend."""

from collections.abc import Sequence


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the remedy."""


class Question(InputError):
    """Input with more than one sensible reading, which one `load` option settles.

    The app shows `question` with a button for each choice. The message adds the flag that gives
    the same answer on the command line.
    """

    def __init__(self, question: str, option: str, choices: Sequence[str]) -> None:
        self.question = question
        self.option = option
        self.choices = tuple(choices)
        shown = ", ".join(f"'{choice}'" for choice in self.choices[:12])
        more = ", ..." if len(self.choices) > 12 else ""
        flag = "--" + option.replace("_", "-")
        super().__init__(f"{question} Answer with {flag} and one of: {shown}{more}.")

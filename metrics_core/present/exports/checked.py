"""The check of a decision record, as plain text."""

from metrics_core.decision.check import Check
from metrics_core.grid import Grid
from metrics_core.notes import Message
from metrics_core.present.text import lines_of
from metrics_core.present.words import checks


def details(check: Check) -> list[Message | Grid]:
    """What a page folds away."""
    tests = [checks.tests_table(check)] if check.tests else []
    periods = [checks.periods_table(check.history)] if check.history else []
    return [
        checks.opening(check.record),
        checks.table(check),
        *tests,
        *periods,
        *checks.notes(check),
    ]


def as_text(check: Check) -> str:
    said = checks.verdict(check)
    top = [said.headline, said.fact, *said.remedies, *checks.cautions(check)]
    blocks = [*top, "Details", *details(check)]
    return "\n\n".join("\n".join(lines_of(block)) for block in check.say(blocks)) + "\n"

"""A command's result goes to standard output or a file, and its messages to standard error."""

import sys
from collections.abc import Iterable

from metrics_core.formats import printable
from metrics_core.notes import Message


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def tell_warnings(warnings: Iterable[Message]) -> None:
    for warning in warnings:
        tell(f"Warning: {warning}")


def tell_notes(notes: Iterable[Message]) -> None:
    for note in notes:
        tell(f"Note: {note}")


def deliver(content: str | bytes, path: str | None) -> None:
    """To the file named by --output, or else to standard output."""
    if path is not None:
        from metrics_core.present.files import write_whole

        write_whole(path, content.encode() if isinstance(content, str) else content)
    elif isinstance(content, str):
        sys.stdout.write(content)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(content)

"""The command line. Heavy libraries load only once a command runs, so that --help is quick."""

import argparse
import io
import re
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from metrics_core import __version__
from metrics_core.cli import backup, check, record, report, serve
from metrics_core.cli.output import tell
from metrics_core.cli.processor import collect_garbage_rarely, prefer_the_faster_sort
from metrics_core.errors import InputError

# A URL that is typed in the wrong place is quoted back, as a path or an unknown argument.
_PASSWORD = re.compile(r"(\w:/+[^\s:/@]*:)\S+@")


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # Abbreviations would stop working as soon as a flag with the same start is added.
        super().__init__(allow_abbrev=False, **options)
        self._negative_number_matcher = re.compile(r"^-\.?\d")  # also -1e-3

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def parser() -> argparse.ArgumentParser:
    top = _Parser(
        prog="threshold-desk",
        description="From a predictions file to the cheapest threshold, agreed and written down.",
    )
    top.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    for command in (serve, report, check, record, backup):
        command.add_to(commands)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    prefer_the_faster_sort()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a label must not crash a narrow console
    try:
        args = parser().parse_args(argv)
        if args.run in (report.run, check.run):
            collect_garbage_rarely()
        return args.run(args)
    except InputError as error:
        tell("Error: " + _PASSWORD.sub(r"\1***@", str(error)))
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has all it wants
        sys.stderr.close()
        return 0
    except KeyboardInterrupt:
        return 130

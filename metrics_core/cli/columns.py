"""The flags that say how to read a file. Imports nothing heavy, so that --help is quick."""

import argparse
from typing import Any

from metrics_core.notes import flag
from metrics_core.options import OPTIONS

_FLAGS = {name: option for name, option in OPTIONS.items() if option.help}


def add_column_flags(parser: argparse.ArgumentParser) -> None:
    columns = parser.add_argument_group("columns (what is not named is detected)")
    answers = parser.add_argument_group("answers, for a file that can be read in more than one way")
    for name, option in _FLAGS.items():
        settings: dict[str, Any] = {"action": "store_true"}
        if option.choices:
            settings = {"choices": tuple(option.choices)}
        elif option.takes:
            settings = {"metavar": option.takes, "action": "append" if option.several else "store"}
        group = answers if option.answer else columns
        group.add_argument(flag(name), help=option.help, **settings)


def load_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `load` that were given."""
    values = {name: getattr(args, name) for name in _FLAGS}
    return {name: value for name, value in values.items() if value not in (None, False)}

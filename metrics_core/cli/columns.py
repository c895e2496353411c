"""The flags that say how to read a file. Imports nothing heavy, so that --help is quick."""

import argparse
from typing import Any

_COLUMN = {"metavar": "COL"}
_COLUMNS = {"metavar": "COL", "action": "append"}

_FLAGS: dict[str, dict[str, tuple[str, dict[str, Any]]]] = {
    "columns (what is not named is detected)": {
        "actual": ("what really happened", _COLUMN),
        "score": ("a probability or other score; repeat it to compare models", _COLUMNS),
        "predicted": ("a predicted class or number; repeat it to compare models", _COLUMNS),
        "positive": ("the class that gets flagged", {"metavar": "LABEL"}),
        "amount": ("the money at stake in each case", _COLUMN),
        "count": ("how many cases each row stands for; never assumed", _COLUMN),
        "weight": ("a sampling weight; never assumed", _COLUMN),
        "lower_is_positive": ("flag low scores, not high ones", {"action": "store_true"}),
        "reverse": ("a rival score that runs the other way from the main one", _COLUMNS),
        "labels": ("a file of outcomes, or of the positives' ids; see --id", {"metavar": "FILE"}),
        "rival": ("a second file with another model's predictions", {"metavar": "FILE"}),
        "id": ("the column that identifies a case", _COLUMN),
        "sheet": ("the worksheet, or the file inside a zip", {"metavar": "NAME"}),
        "task": ("the kind of prediction", {"choices": ("binary", "multiclass", "regression")}),
        "segment": ("give results for each value of this column; repeatable", _COLUMNS),
        "date": ("follow results over time", _COLUMN),
    },
    "answers, for a file that can be read in more than one way": {
        "score_is": (
            "take the score as written, as 0 to 100, or as confidence in the predicted class",
            {"choices": ("as-written", "percent", "confidence")},
        ),
        "predicted_positive": ("the predicted label for the positive class", {"metavar": "LABEL"}),
        "leave_out": (
            "leave out the rows with this actual label; repeatable",
            {"metavar": "LABEL", "action": "append"},
        ),
        "blank_outcome": ("what an empty actual means", {"choices": ("no", "leave-out")}),
        "unlisted": (
            "what the cases are that --labels does not list",
            {"choices": ("negative", "leave-out")},
        ),
        "no_score": (
            "leave out the rows with this code, such as -1, in place of a score; repeatable",
            {"metavar": "NUMBER", "action": "append"},
        ),
        "class_order": ("the classes that numbered predictions stand for", {"metavar": "A,B,C"}),
        "missing_amount": ("for rows with no amount", {"choices": ("leave-out", "median", "zero")}),
        "unreadable": ("for rows with text in place of a number", {"choices": ("leave-out",)}),
        "decimal": ("the decimal mark in numbers like 1,234", {"choices": ("point", "comma")}),
        "date_order": ("for dates like 01/02/2025", {"choices": ("day-first", "month-first")}),
        "encoding": ("the text's encoding, such as cp1251", {"metavar": "NAME"}),
    },
}


def add_column_flags(parser: argparse.ArgumentParser) -> None:
    for title, flags in _FLAGS.items():
        group = parser.add_argument_group(title)
        for name, (meaning, settings) in flags.items():
            group.add_argument("--" + name.replace("_", "-"), help=meaning, **settings)


def load_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `load` that were given."""
    values = {name: getattr(args, name) for flags in _FLAGS.values() for name in flags}
    return {name: value for name, value in values.items() if value not in (None, False)}

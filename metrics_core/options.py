# ruff: noqa: RUF009 (each call gives a dataclass field)
"""Every choice about reading a file, declared once for the keyword, the flag and the control."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from metrics_core.errors import InputError
from metrics_core.formats import listed
from metrics_core.notes import Remedy

COLUMN = "COL"
SECOND_FILES = ("labels", "rival")
THIS_FILE = "this"  # in place of a hash that is not known yet


@dataclass(frozen=True)
class Option:
    label: str  # of its control
    help: str  # of its flag; without one there is no flag
    takes: str = ""  # as --help shows it. With neither this nor choices, it is a switch
    several: bool = False
    choices: Mapping[str, str] = field(default_factory=dict)  # value -> what the control calls it
    follows: tuple[str, ...] = ()  # it was chosen for these, and lapses when one of them changes
    answer: bool = False  # needed only where a file can be read in more than one way


def _option(*given: Any, **named: Any) -> Any:
    return field(default=None, metadata={"option": Option(*given, **named)})


def _answer(*given: Any, **named: Any) -> Any:
    return _option(*given, answer=True, **named)


Names = tuple[str, ...] | None
_LEAVE_OUT = {"leave-out": "Leave those rows out"}
_OUTCOME = ("actual", "labels")


@dataclass(frozen=True)
class Options:
    """None leaves a choice to the guess. An empty name or list says there is no such column."""

    actual: str | None = _option(
        "What really happened", "what really happened", COLUMN, follows=("labels",)
    )
    score: Names = _option(
        "Score",
        "a probability or other score; repeat it to compare models",
        COLUMN,
        several=True,
        follows=("task", "models_in"),
    )
    predicted: Names = _option(
        "Prediction",
        "a predicted class or number; repeat it to compare models",
        COLUMN,
        several=True,
        follows=("task", "models_in"),
    )
    # These two are other ways to name `actual` and `score`: see `unaliased`.
    correct: str | None = _option(
        "What really happened", "for automation: whether each answer was right", COLUMN
    )
    confidence: str | None = _option(
        "Score", "for automation: how sure the model was of each answer", COLUMN
    )
    graded: bool | None = _option(
        "The outcome says whether the answer was right", "", follows=("actual", "predicted", "task")
    )
    confident: bool | None = _option("The score is a confidence", "", follows=("task",))
    positive: str | None = _option(
        "Class to flag", "the class that gets flagged", "LABEL", follows=(*_OUTCOME, "task")
    )
    amount: str | None = _option("Money at stake", "the money at stake in each case", COLUMN)
    count: str | None = _option("Cases in each row", "how many cases each row stands for", COLUMN)
    weight: str | None = _option("Sampling weight", "a sampling weight", COLUMN)
    lower_is_positive: bool | None = _option(
        "Low scores are flagged", "flag low scores, not high ones"
    )
    reverse: Names = _option(
        "Scores that run the other way",
        "a rival score that runs the other way from the main one",
        COLUMN,
        several=True,
        follows=("rival", "task", "models_in"),
    )
    where: Names = _option(
        "Use only the rows where",
        "use only these rows; repeatable (one column: any of the values; several: all). "
        '"" says that all the rows are meant',
        "COL=VALUE",
        several=True,
    )
    # The hash of the one file for which an empty `where` was given, so that no other inherits it.
    all_rows_of: str | None = _option("Use all the rows", "", "HASH")
    # The roles that were filled unasked. They lapse for a file that lacks their column.
    detected: Names = _option("Found unasked", "", "ROLE", several=True)
    models_in: str | None = _option(
        "Compare the models named in",
        "compare the models whose rows are stacked, by this column",
        COLUMN,
    )
    labels: Any = _option(
        "Outcomes file", "a file of outcomes, or of the positives' ids; see --id", "FILE"
    )
    rival: Any = _option(
        "Rival model's file", "a second file with another model's predictions", "FILE"
    )
    id: str | None = _option("Id of a case", "the column that identifies a case", COLUMN)
    labels_id: str | None = _option(
        "Id in the second file",
        "the id's name in the second file, where it differs",
        "NAME",
        follows=("labels",),
    )
    sheet: str | None = _option("Sheet", "the worksheet, or the file inside a zip", "NAME")
    task: str | None = _option(
        "Kind of prediction",
        "the kind of prediction",
        follows=_OUTCOME,
        choices={
            "binary": "Two classes",
            "multiclass": "Several classes",
            "regression": "A number",
            "automate": "Automate, or refer to a person",
        },
    )
    segment: Names = _option(
        "Segments", "give results for each value of this column; repeatable", COLUMN, several=True
    )
    date: str | None = _option(
        "Date", 'when each case arose; detected, and "" says that there is none', COLUMN
    )
    group: str | None = _option(
        "Cases that belong together",
        'rows with one value belong to one customer, patient or the like; detected, and "" says '
        "that there is none",
        COLUMN,
    )
    today_column: str | None = _option(
        "What was decided today", "what was really decided for each case", COLUMN
    )
    today_flagged: str | None = _option(
        "Decision that means acted on",
        "the label in that column that means flagged",
        "LABEL",
        follows=("today_column",),
    )
    today_means: Names = _answer(
        "What other decisions mean",
        "the action that a label in --today-column means, or none; repeatable",
        "LABEL=ACTION",
        several=True,
        follows=("today_column",),
    )
    keep: Names = _option("Other columns to keep", "", COLUMN, several=True)
    score_is: str | None = _answer(
        "Read the score",
        "take the score as written, as 0 to 100, as confidence in the predicted class, or less "
        "the other class's logit",
        follows=("task", "score"),
        choices={
            "as-written": "As written",
            "percent": "As a percentage",
            "confidence": "As confidence in the predicted class",
            "difference": "Less the other class's logit",
        },
    )
    predicted_positive: str | None = _answer(
        "Predicted label that flags",
        "the predicted label for the positive class",
        "LABEL",
        follows=("actual", "predicted", "positive"),
    )
    wrong_is: str | None = _answer(
        "Label for a wrong answer",
        "the label in --correct that means a wrong answer",
        "LABEL",
        follows=("actual", "task"),
    )
    leave_out: Names = _answer(
        "Labels left out",
        "leave out the rows with this label; repeatable",
        "LABEL",
        several=True,
        follows=(*_OUTCOME, "task"),
    )
    blank_outcome: str | None = _answer(
        "A blank outcome",
        "what an empty actual means",
        follows=("actual",),
        choices={"no": "A blank means no", **_LEAVE_OUT},
    )
    any_event: bool | None = _answer(
        "The outcome counts events: none, or any",
        "the outcome is a count, and any above zero is positive",
        follows=("actual", "task"),
    )
    unlisted: str | None = _answer(
        "Cases not in the outcomes file",
        "what the cases are that --labels does not list",
        follows=("labels", "task"),
        choices={"negative": "The others are negative", "leave-out": "Leave the others out"},
    )
    repeats: str | None = _answer(
        "A repeated id",
        "for an id that repeats with the same outcome; the same case keeps its first row",
        follows=("id",),
        choices={
            "same-case": "The same case again: count it once",
            "several-cases": "Several cases of one customer or patient",
        },
    )
    no_score: Names = _answer(
        "Codes for no score",
        "leave out the rows with this code, such as -1, in place of a score; repeatable",
        "NUMBER",
        several=True,
        follows=("score",),
    )
    class_order: str | None = _answer(
        "Classes, in their numbers' order",
        "the classes that numbered predictions, or the entries of a list, stand for",
        "A,B,C",
        follows=("actual", "predicted"),
    )
    missing_amount: str | None = _answer(
        "A missing amount",
        "for rows with no amount",
        follows=("amount",),
        choices={"leave-out": "Leave the row out", "median": "Use the median", "zero": "Use zero"},
    )
    unreadable: str | None = _answer(
        "Text among numbers", "for rows with text in place of a number", choices=_LEAVE_OUT
    )
    decimal: str | None = _answer(
        "Decimal mark",
        "the decimal mark in numbers like 1,234",
        choices={"point": "Point (1.5)", "comma": "Comma (1,5)"},
    )
    date_order: str | None = _answer(
        "Dates start with",
        "for dates like 01/02/2025",
        follows=("date",),
        choices={"day-first": "The day", "month-first": "The month", "year-first": "The year"},
    )
    encoding: str | None = _answer("Text encoding", "the text's encoding, such as cp1251", "NAME")

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Options:
        """From the keywords of `load`."""
        if unknown := given.keys() - OPTIONS.keys():
            raise TypeError(f"load() got an unexpected keyword argument {min(unknown)!r}")
        values = {n: _value(n, value) for n, value in unaliased(given).items() if value is not None}
        if "where" in values and (not values["where"] or "" in _each(given["where"])):
            values |= {"where": values["where"] or None, "all_rows_of": THIS_FILE}
        return cls(**values)

    @property
    def columns(self) -> list[str]:
        """Every column that is named."""
        given = (value for name, value in vars(self).items() if OPTIONS[name].takes == COLUMN)
        return [name for value in given if value for name in _each(value)]

    def renamed(self, names: Mapping[str, str]) -> Options:
        """For a table in which some columns have other names."""
        changes: dict[str, Any] = {}
        for option, old in vars(self).items():
            if OPTIONS[option].takes == COLUMN and old:
                new = tuple(dict.fromkeys(names.get(name, name) for name in _each(old)))
                changes[option] = new if OPTIONS[option].several else new[0]
        return replace(self, **changes)

    def to_dict(self) -> dict[str, Any]:
        """The keywords that repeat these choices. A second file is not among them."""
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in vars(self).items()
            if name not in SECOND_FILES and value is not None and value is not False
        }


OPTIONS: dict[str, Option] = {entry.name: entry.metadata["option"] for entry in fields(Options)}


def unaliased(given: Mapping[str, Any]) -> dict[str, Any]:
    """Keywords of `load`, with `correct` as the outcome and `confidence` as the score."""
    own = dict(given)
    correct, confidence = own.pop("correct", None), own.pop("confidence", None)
    if (correct or confidence) and own.get("task") not in (None, "automate"):
        raise InputError(
            "A confidence, or whether an answer was right, is read only to automate or refer.",
            Remedy("Choose that", "task", "automate"),
        )
    if correct:
        own |= {"actual": correct, "graded": True, "task": "automate"}
    if confidence:
        own |= {"score": _each(confidence), "confident": True, "task": "automate"}
    return own


def _each(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _value(name: str, value: Any) -> Any:
    option = OPTIONS[name]
    if name in SECOND_FILES:
        return value
    if name == "where" and isinstance(value, Mapping):
        value = [f"{column}={one}" for column, wanted in value.items() for one in _each(wanted)]
    if option.several:
        return tuple(dict.fromkeys(filter(None, map(str, _each(value)))))
    if option.choices and value not in option.choices:
        choose = Remedy(f"Choose {listed(list(option.choices), 'or')}", name)
        raise InputError(f"'{str(value)[:60]}' is not one of the choices.", choose)
    return str(value) if option.takes or option.choices else bool(value)

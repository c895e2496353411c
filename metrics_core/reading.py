"""Every choice that is needed to read a table. It is saved, and applied to later files."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

from metrics_core.errors import InputError
from metrics_core.options import Options

Kind = Literal["score", "class", "probabilities", "number"]
_ROLES = ("actual", "amount", "count", "weight", "id", "date", "group")
_LISTS = ("score", "predicted", "segment")
_LINKED = ("column", "predicted_column", "minus", "labels_in")  # an origin's columns
_OF_A_CONFIDENCE = ("largest_of", "is_confidence")


@dataclass(frozen=True)
class Origin:
    """How a score came from the file, so that a rule can be written on the original column.

    The steps apply in the order of the fields.
    """

    column: str
    element: int | str | None = None  # position in a vector cell, or the label of a list entry
    divisor: float = 1.0  # 100 for percentages
    predicted_column: str | None = None  # set when the value is confidence in the predicted class
    positive_spellings: tuple[str, ...] = ()  # how a predicted class writes the positive one
    complement: bool = False  # the column is the probability of the other class
    cell: str = ""  # with `element`, what holds the list: "json" text, an "array", or "other"
    entry: tuple[str, ...] = ()  # in a list of records: the fields for the label and its number
    minus: str | None = None  # a column that is subtracted, as with two logits
    minus_element: int | str | None = None  # with `minus`, where both logits are in one list
    labels_in: str | None = None  # a column that lists each row's classes; `element` is a label
    largest_of: tuple[Origin, ...] = ()  # in place of the steps: the highest of these
    is_confidence: bool = False  # a case where it is low, or missing, is referred to a person

    def to_dict(self) -> dict[str, Any]:
        """The fields for lists, logits and a confidence are written only where they are used."""
        rare = ("cell", "entry", "minus", "minus_element", "labels_in", *_OF_A_CONFIDENCE)
        own = vars(self) | {
            "largest_of": tuple(part.to_dict() for part in self.largest_of),
            "is_confidence": self.is_confidence or None,
        }
        return {k: v for k, v in own.items() if k not in rare or v not in (None, "", ())}

    @classmethod
    def from_dict(cls, given: Mapping[str, Any]) -> Origin:
        values: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in given.items()
        }
        values["largest_of"] = tuple(map(cls.from_dict, values.get("largest_of", ())))
        return cls(**values)

    @property
    def columns(self) -> list[str]:
        if self.largest_of:
            return list(dict.fromkeys(name for part in self.largest_of for name in part.columns))
        return [name for field in _LINKED if (name := getattr(self, field))]

    def renamed(self, names: Mapping[str, str]) -> Origin:
        old = {field: getattr(self, field) for field in _LINKED}
        new: dict[str, Any] = {field: names.get(name, name) for field, name in old.items()}
        return replace(self, **new, largest_of=tuple(one.renamed(names) for one in self.largest_of))

    def same_as(self, other: Origin) -> bool:
        """Whether both give the same number, whatever holds the list."""
        return replace(self, cell="", entry=()) == replace(other, cell="", entry=())


@dataclass(frozen=True)
class Output:
    """Where one model's values are: a `Model`, before any are read."""

    name: str
    kind: Kind
    origin: Origin | None = None
    class_origins: tuple[Origin | None, ...] = ()
    is_share: bool = False  # a score that was seen to run from 0 to 1

    @property
    def columns(self) -> list[str]:
        origins = filter(None, (self.origin, *self.class_origins))
        return list(dict.fromkeys(name for origin in origins for name in origin.columns))

    def to_dict(self) -> dict[str, Any]:
        origin, *each = (one and one.to_dict() for one in (self.origin, *self.class_origins))
        return vars(self) | {"origin": origin, "class_origins": each}

    def renamed(self, names: Mapping[str, str]) -> Output:
        return replace(
            self,
            name=names.get(self.name, self.name),
            origin=self.origin and self.origin.renamed(names),
            class_origins=tuple(one and one.renamed(names) for one in self.class_origins),
        )


@dataclass(frozen=True)
class Reading:
    """What `guess` settles. It says nothing of one file's rows, so it holds for the next.

    >>> from metrics_core.ingest import guess
    >>> reading = guess(b"churned,score\\n1,0.9\\n0,0.2\\n")
    >>> Reading.from_dict(reading.to_dict()) == reading
    True
    """

    options: Options  # with the task and each column named
    outputs: tuple[Output, ...]  # the first is the main model
    labels: tuple[str, ...] = ()  # as in Predictions
    classes: tuple[str, ...] = ()  # the outcomes that may occur. If empty, any may
    cut: float | None = None  # the threshold that a predicted class shows to be in use
    # For automation: where the model's answer is. None if the outcome says whether it was right.
    answer: Output | None = None
    answer_labels: tuple[str, ...] = ()  # the classes of its `class_origins`

    __pydantic_config__ = {"extra": "forbid", "allow_inf_nan": False}  # noqa: RUF012

    @property
    def roles(self) -> dict[str, Any]:
        """As `Predictions.columns`."""
        chosen = self.options.to_dict()
        roles = {role: chosen.get(role) for role in (*_ROLES, *_LISTS)}
        roles["today"] = self.options.today_column
        return {role: names for role, names in roles.items() if names}

    def with_options(self, **changes: Any) -> Reading:
        """Takes the keywords of `load`. None clears a choice."""
        return replace(self, options=Options.of(self.options.to_dict() | changes))

    def renamed(self, names: Mapping[str, str]) -> Reading:
        """For a table in which some columns have other names."""
        outputs = tuple(output.renamed(names) for output in self.outputs)
        answer = self.answer and self.answer.renamed(names)
        return replace(self, options=self.options.renamed(names), outputs=outputs, answer=answer)

    def to_dict(self) -> dict[str, Any]:
        whole = {field.name: getattr(self, field.name) for field in fields(self)}
        if self.answer:
            whole["answer"] = self.answer.to_dict()
        else:
            del whole["answer"], whole["answer_labels"]
        return whole | {
            "options": self.options.to_dict(),
            "outputs": [output.to_dict() for output in self.outputs],
        }

    @classmethod
    def from_dict(cls, given: Mapping[str, Any]) -> Reading:
        """The one place where a stored reading is validated. Raises a ValueError."""
        from pydantic import TypeAdapter

        reading = TypeAdapter(cls).validate_python(given).with_options()
        is_binary = reading.options.task in ("binary", "automate")
        if not (reading.options.task and reading.outputs) or (
            is_binary and len(reading.labels) != 2
        ):
            raise InputError("A reading needs a task, a model and its classes.")
        if reading.answer and len(reading.answer.class_origins) != len(reading.answer_labels):
            raise InputError("A reading's answers and their classes do not go together.")
        return reading

"""What every kind of rule can do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from metrics_core.errors import InputError
from metrics_core.grid import Grid
from metrics_core.notes import Remedy
from metrics_core.policy.python import Python
from metrics_core.policy.score import Score
from metrics_core.policy.sql import sql_writer
from metrics_core.policy.writer import Tests, Writer
from metrics_core.predictions import Floats, Predictions
from metrics_core.scenario import Words
from metrics_core.scenario.valid import STRICT

if TYPE_CHECKING:
    import pandas as pd

Choices = NDArray[np.int8]  # for each row: 0 for no action, else the action's number


@dataclass(frozen=True)
class Explanation:
    """What a reader needs beside a rule's sentence. For a cut on the score, that is nothing."""

    parts: tuple[str | Grid, ...] = ()  # without algebra
    formula: tuple[str, ...] = ()  # steps for a person to follow


@dataclass(frozen=True)
class Policy(ABC):
    """A frozen rule that can be applied to any rows.

    >>> from metrics_core.policy import Cut, Score, Threshold
    >>> rule = Threshold(Score(), cut=Cut(0.25))
    >>> rule.sentence(Words("payment"))
    'flag every payment that scores 0.25 or more'
    >>> print(rule.sql())
    score >= 0.25 AND score BETWEEN -1e308 AND 1e308
    """

    rule: ClassVar[str]  # the kind's name in JSON
    needs: ClassVar[str] = ""  # the kind of prediction that it is about: "score" or "class"
    is_tuned: ClassVar[bool] = False  # has numbers that a file could have been used to pick

    score: Score
    actions: tuple[str, ...] = ()  # their names, where there are two

    __pydantic_config__ = STRICT

    def __post_init__(self) -> None:
        if len(self.actions) not in (0, 2):
            raise InputError("A rule names two actions, or none.")

    @abstractmethod
    def choices(self, predictions: Predictions) -> Choices:
        """What it does to each row."""

    @abstractmethod
    def sentence(self, words: Words) -> str:
        """What to do, in lower case and with no full stop."""

    @property
    @abstractmethod
    def label(self) -> str:
        """For a table's cell or a marker."""

    @abstractmethod
    def tests(self, writer: Writer) -> list[tuple[int, Tests]]:
        """Actions by number, with what earns each. The first that holds wins."""

    @property
    def cuts(self) -> tuple[float, ...] | None:
        """For a rule that follows the order of the scores: the threshold of each action."""
        return None

    @property
    def threshold(self) -> float | None:
        """From which score a case is flagged, on the scale of `Predictions`."""
        return None

    @property
    def thresholds(self) -> tuple[float | None, float | None]:
        """That, and from which score a case gets the second action."""
        return self.threshold, None

    @property
    def measures(self) -> tuple[str, ...]:
        """The columns that it reads beside the score."""
        return ()

    @property
    def label_columns(self) -> tuple[str, ...]:
        """The columns of labels that it reads."""
        return ()

    def explanation(self, words: Words) -> Explanation:
        return Explanation()

    def priority(self, predictions: Predictions) -> Floats:
        """For each row, a number that is highest for the case that is most worth flagging."""
        scores = predictions.model.values.astype(float)
        return -scores if self.score.lower_is_positive else scores

    def assumes(self) -> tuple[str, ...]:
        """What must be true of production's table."""
        return self.score.assumes()

    def check_fits(self, predictions: Predictions) -> None:
        """Refuse rows on which this rule would mean something else."""
        kind = predictions.model.kind
        if self.needs == "score" != kind:
            raise InputError("The rule needs a score.", Remedy("Name one", "score"))
        if self.needs == "class" != kind:
            remedy = Remedy("Name that column", "predicted")
            raise InputError("The rule follows a predicted class.", remedy)
        if kind == "score" and predictions.lower_is_positive != self.score.lower_is_positive:
            side = "low" if self.score.lower_is_positive else "high"
            raise InputError(f"The rule flags {side} scores. Read the file in the same direction.")

    def written(self, writer: Writer) -> str:
        branches = self.tests(writer)
        if self.actions:
            return writer.cases([(self.actions[n - 1], tests) for n, tests in branches])
        return writer.condition(branches[0][1] if branches else None)

    def sql(self, dialect: str | None = None) -> str:
        """A condition or, with two actions, a CASE whose value is an action's name or 'none'.

        Without a dialect it is right or an error in every database, or else this raises a Question.
        A rule that the dialect cannot express raises an InputError whose code is "no_sql".
        """
        return self.written(sql_writer(dialect, self.score.headings))

    def sql_notes(self, dialect: str | None = None) -> tuple[str, ...]:
        """What to know before running that SQL, beside `assumes`."""
        self.written(writer := sql_writer(dialect, self.score.headings))
        return tuple(writer.notes)

    def python(self) -> str:
        """Statements that set `flagged`, and with two actions `action`, from a DataFrame `df`."""
        return self.written(Python(self.score.headings))

    def apply(self, frame: Any) -> pd.Series:
        """For each row, whether it is flagged or, with two actions, an action's name or "none".

        The frame, of pandas, polars or Arrow, has the file's own columns, and needs no outcomes.

        >>> import pandas as pd
        >>> from metrics_core.policy import Cut, Score, Threshold
        >>> Threshold(Score(), cut=Cut(0.25)).apply(pd.DataFrame({"score": [0.1, 0.25]})).tolist()
        [False, True]
        """
        import pandas as pd
        import pyarrow as pa

        if not isinstance(frame, pd.DataFrame):
            if not hasattr(frame, "__arrow_c_stream__"):
                raise InputError(f"A rule applies to a data frame, not a {type(frame).__name__}.")
            frame = pa.RecordBatchReader.from_stream(frame).read_all().to_pandas()
        headings = tuple((name, own) for name, own in self.score.headings if own in frame.columns)
        code = self.written(writer := Python(headings))
        rows = frame.iloc[:, :0].reset_index(drop=True)
        for tidied, is_number in writer.columns.items():
            name = writer.headings.get(tidied, tidied)
            if (found := list(frame.columns).count(name)) != 1:
                has = f"{found} of that name" if found else "none"
                raise InputError(f"The rule reads the column “{name}”, and the table has {has}.")
            try:
                cells = frame[name].reset_index(drop=True)
                rows[name] = cells.astype("Float64").astype(float) if is_number else cells
            except (TypeError, ValueError) as error:
                raise InputError(f"“{name}” must hold plain numbers: {error}.") from None
        names: dict[str, Any] = {"df": rows}
        try:
            exec(code, names)  # the exported statements themselves, so the two cannot differ
        except (TypeError, ValueError, IndexError) as error:
            raise InputError(f"{self.score.assumes()[0]} Here: {error}.") from None
        answer = "action" if self.actions else "flagged"
        return names[answer].set_axis(frame.index).rename(answer)

    def to_dict(self) -> dict[str, Any]:
        """Record format 1's four keys, and then whatever else this rule holds."""
        score, own = _plain(self.score), _plain(self)
        head = {"rule": self.rule, "threshold": self.threshold, **score}
        rest = {key: value for key, value in own.items() if key != "score" and value != []}
        return {key: value for key, value in head.items() if value != []} | rest

    @classmethod
    def fields_from(cls, data: Mapping[str, Any]) -> dict[str, Any]:
        """The JSON form, rearranged as this class's fields."""
        of_score = [entry.name for entry in fields(Score)]
        own = {k: v for k, v in data.items() if k not in ("rule", "threshold", *of_score)}
        return {**own, "score": {key: data[key] for key in of_score if key in data}}


def _plain(value: Any) -> Any:
    if is_dataclass(value) and (isinstance(value, Policy) or not hasattr(value, "to_dict")):
        return {entry.name: _plain(getattr(value, entry.name)) for entry in fields(value)}
    if hasattr(value, "to_dict"):
        return {key: _plain(entry) for key, entry in value.to_dict().items()}
    return [_plain(entry) for entry in value] if isinstance(value, tuple) else value

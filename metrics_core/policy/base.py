"""What every kind of rule can do: be said, be written as code, and be applied to a table."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from metrics_core.errors import InputError
from metrics_core.grid import Grid
from metrics_core.policy.python import Python
from metrics_core.policy.sql import sql_writer
from metrics_core.policy.writer import Headings, Writer
from metrics_core.scenario import Words

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Explanation:
    """What a reader needs beside a rule's sentence. For a cut on the score, that is nothing."""

    parts: tuple[str | Grid, ...] = ()  # without algebra
    formula: tuple[str, ...] = ()  # steps for a person to follow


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

    @property
    @abstractmethod
    def answer(self) -> str:
        """The name of the Series that its Python sets, and that `apply` returns."""

    @property
    @abstractmethod
    def headings(self) -> Headings:
        """See `Predictions.headings`."""

    @abstractmethod
    def sentence(self, words: Words) -> str:
        """What to do, in lower case and with no full stop."""

    @abstractmethod
    def written(self, writer: Writer) -> str:
        """The whole rule in the writer's language."""

    @abstractmethod
    def assumes(self) -> tuple[str, ...]:
        """What must be true of production's table. The first is about the model's column."""

    def explanation(self, words: Words) -> Explanation:
        return Explanation()

    def sql(self, dialect: str | None = None) -> str:
        """An expression that gives each row's answer.

        Without a dialect it is right or an error in every database, or else this raises a Question.
        A rule that the dialect cannot express raises an InputError whose code is "no_sql".
        """
        return self.written(sql_writer(dialect, self.headings))

    def sql_notes(self, dialect: str | None = None) -> tuple[str, ...]:
        """What to know before running that SQL, beside `assumes`."""
        self.written(writer := sql_writer(dialect, self.headings))
        return tuple(writer.notes)

    def python(self) -> str:
        """Statements that set the variable named by `answer` from a DataFrame `df`."""
        return self.written(Python(self.headings))

    def apply(self, frame: Any) -> pd.Series:
        """Each row's answer: whether it is flagged, its action, its forecast or its class.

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
        headings = tuple((name, own) for name, own in self.headings if own in frame.columns)
        code = self.written(writer := Python(headings))
        columns = {}
        for tidied, is_number in writer.columns.items():
            name = writer.headings.get(tidied, tidied)
            if (found := list(frame.columns).count(name)) != 1:
                has = f"{found} of that name" if found else "none"
                raise InputError(f"The rule reads the column “{name}”, and the table has {has}.")
            try:
                cells = frame[name].reset_index(drop=True)
                columns[name] = cells.astype("Float64").astype(float) if is_number else cells
            except (TypeError, ValueError) as error:
                raise InputError(f"“{name}” must hold plain numbers: {error}.") from None
        names: dict[str, Any] = {"df": pd.DataFrame(columns, index=pd.RangeIndex(len(frame)))}
        try:
            exec(code, names)  # the exported statements themselves, so the two cannot differ
        except (TypeError, ValueError, IndexError) as error:
            raise InputError(f"{self.assumes()[0]} Here: {error}.") from None
        return names[self.answer].set_axis(frame.index).rename(self.answer)

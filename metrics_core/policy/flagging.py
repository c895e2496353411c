"""What only a rule between two classes has: a score, choices, thresholds and a stored form."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from metrics_core.errors import InputError
from metrics_core.notes import Remedy
from metrics_core.policy.base import Policy
from metrics_core.policy.score import Score
from metrics_core.policy.writer import Headings, Tests, Writer
from metrics_core.predictions import Floats, Predictions
from metrics_core.scenario.valid import STRICT

Choices = NDArray[np.int8]  # for each row: 0 for no action, else the action's number


@dataclass(frozen=True)
class FlagPolicy(Policy):
    """A rule that flags a case or not, or gives it one of two actions.

    Its SQL is a condition or, with two actions, a CASE whose value is an action's name or 'none'.
    Its Python sets `flagged`, and with two actions `action`.
    """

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

    @property
    @abstractmethod
    def label(self) -> str:
        """For a table's cell or a marker."""

    @abstractmethod
    def tests(self, writer: Writer) -> list[tuple[int, Tests]]:
        """Each action's number and its tests. A case gets the first whose tests all hold."""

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

    @property
    def headings(self) -> Headings:
        return self.score.headings

    @property
    def answer(self) -> str:
        return "action" if self.actions else "flagged"

    def priority(self, predictions: Predictions) -> Floats:
        """For each row, a number that is highest for the case that is most worth flagging."""
        scores = predictions.model.values.astype(float)
        return -scores if self.score.lower_is_positive else scores

    def assumes(self) -> tuple[str, ...]:
        return self.score.assumes()

    def check_fits(self, predictions: Predictions) -> None:
        """Refuse rows on which this rule would mean something else."""
        kind = predictions.model.kind
        if self.needs == "score" and kind != "score":
            raise InputError("The rule needs a score.", Remedy("Name one", "score"))
        if self.needs == "class" and kind != "class":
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

    def to_dict(self) -> dict[str, Any]:
        """Record format 1's four keys, and then whatever else this rule holds."""
        score, own = _plain(self.score), _plain(self)
        if not self.score.is_stepped:
            del score["is_stepped"]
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
    if is_dataclass(value) and (isinstance(value, FlagPolicy) or not hasattr(value, "to_dict")):
        return {entry.name: _plain(getattr(value, entry.name)) for entry in fields(value)}
    if hasattr(value, "to_dict"):
        return {key: _plain(entry) for key, entry in value.to_dict().items()}
    return [_plain(entry) for entry in value] if isinstance(value, tuple) else value

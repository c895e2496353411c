"""The decision in force, as the baseline of the next one."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from metrics_core.policy.decided import AsDecided
from metrics_core.policy.flagging import Choices, FlagPolicy
from metrics_core.policy.score import Score
from metrics_core.policy.writer import Tests, Writer
from metrics_core.predictions import Predictions
from metrics_core.scenario import Scenario, Words

CHOICE_LABELS = ("no action", "flagged", "second action")


def per_1000(point: Any, cases: float) -> dict[str, float | None]:
    """A point's totals, or a recorded point's, in a form that two files can be compared by."""
    totals = {key: getattr(point, key) for key in ("flagged", "tp", "fn", "fp", "cost")}
    return {key: None if total is None else 1000 * total / cases for key, total in totals.items()}


@dataclass(frozen=True)
class Lineage:
    """How a file's scores are related to the model that a decision was made on."""

    same_model: bool  # the file's main model is still that one
    column: str  # the column that holds that model's output. Empty if the file has none


@dataclass(frozen=True, kw_only=True)
class Inherited(AsDecided):
    """An earlier rule on another model's column, or with other actions than today's.

    Like a column of decisions, it can be priced but is no rule for these costs and scores.
    """

    earlier: FlagPolicy

    @property
    def label_columns(self) -> tuple[str, ...]:
        return self.earlier.label_columns

    def choices(self, predictions: Predictions) -> Choices:
        if self.column:
            codes = predictions.kept[self.column].cat.codes.to_numpy()
        else:
            codes = self.earlier.choices(predictions)
        return np.array([0, self._now(1), self._now(2)], np.int8)[codes]

    def _now(self, choice: int) -> int:
        """An action keeps its name if it can, and otherwise its place."""
        if not self.actions:
            return 1
        if self.earlier.actions and (name := self.earlier.actions[choice - 1]) in self.actions:
            return self.actions.index(name) + 1
        return choice

    def sentence(self, words: Words) -> str:
        aside = f", on the earlier model's {self.score.in_words}" if self.column else ""
        return self.earlier.sentence(words) + aside

    def tests(self, writer: Writer) -> list[tuple[int, Tests]]:
        return self.earlier.tests(writer)

    def written(self, writer: Writer) -> str:
        return self.earlier.written(writer)

    def assumes(self) -> tuple[str, ...]:
        return self.earlier.assumes()


@dataclass(frozen=True, eq=False)
class EarlierDecision:
    """What a report needs of the decision that it may supersede. See `Predictions.earlier`."""

    project: str
    question: str
    number: int
    date: datetime.date
    policy: FlagPolicy  # as recorded
    agreed: Scenario
    cases: float  # that its totals were for
    per_1000: Mapping[str, float | None]  # on its own file
    lineage: Lineage

    @property
    def choices_column(self) -> str:
        """The kept column of what its rule does to each row, where the main model is another."""
        return f"Under decision {self.number}"

    def starting_scenario(self, predictions: Predictions) -> Scenario:
        """The agreed costs and limits. What was done before that decision no longer matters."""
        scenario = replace(self.agreed, threshold=None, today="")
        is_for_a_file = scenario.volume is None and {"capacity", "budget"} & set(scenario.limits)
        cases = predictions.rows if predictions.mass is None else predictions.mass.sum()
        # A capacity agreed on a month's file is not for a quarter's. Months differ by less.
        if is_for_a_file and not 2 / 3 < cases / self.cases < 3 / 2:
            return replace(scenario, volume=self.cases)
        return scenario

    def reads(self, predictions: Predictions) -> bool:
        """Whether its rule applies to the main model of these rows."""
        is_its_column = self.lineage.same_model and predictions.model.name == self.lineage.column
        return is_its_column or not self.policy.needs

    def policy_on(self, predictions: Predictions, actions: tuple[str, ...]) -> FlagPolicy | None:
        """None if the rows lack its model, since a threshold means nothing on another's scores."""
        policy, column, lineage = self.policy, "", self.lineage
        if self.reads(predictions):
            policy = replace(policy, score=Score.of(predictions))  # the column may be renamed
            if policy.actions == actions:
                return policy
        elif self.choices_column in predictions.kept:
            column = self.choices_column
            origin = replace(policy.score.source, column=lineage.column)
            headings = tuple(predictions.headings.items())
            policy = replace(policy, score=replace(policy.score, origin=origin, headings=headings))
        else:
            return None
        return Inherited(policy.score, actions, column=column, labels=(), earlier=policy)

"""One model's figures under one scenario, before anything is said about them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from metrics_core.errors import Question
from metrics_core.evaluation.automation import names_in, on_its_terms, with_class_costs
from metrics_core.evaluation.nouns import words_for
from metrics_core.glossary import USUAL, Glossary, glossary_for
from metrics_core.lazy import lazy, remembered
from metrics_core.notes import Message
from metrics_core.predictions import Predictions
from metrics_core.scenario import Scenario


class Results(ABC):
    def __init__(
        self, predictions: Predictions, scenario: Scenario, proposals: Sequence[Scenario] = ()
    ) -> None:
        self.scenario = scenario = on_its_terms(predictions, scenario)
        self.predictions = with_class_costs(predictions, scenario)
        self.proposals = tuple(on_its_terms(predictions, own) for own in proposals)
        self.words = words_for(predictions, scenario)
        self.question: Question | None = None  # what must be answered before there is a baseline
        self.check()

    def __repr__(self) -> str:
        return f"<Report on {self.predictions.name!r}: {self.predictions.task}; see to_dict()>"

    @abstractmethod
    def check(self) -> None:
        """Refuse a scenario that does not fit these predictions."""

    @lazy
    def say(self) -> Glossary:
        """Puts a text about this report in its task's own terms."""
        if not self.predictions.automates:
            return USUAL
        names = remembered(self.predictions, names_in)
        return glossary_for(True, self.scenario, self.proposals).keeping(names)

    @property
    def scope(self) -> str:
        """What every total is for, as the end of a sentence."""
        if self.scenario.volume is None:
            return "on this file"
        return f"per {self.scenario.period or 'period'}"

    @property
    def notes(self) -> list[Message]:
        """How the file was read, and what was assumed."""
        return list(self.predictions.notes)

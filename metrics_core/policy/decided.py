"""The decisions that were really made, as a column of the file records them."""

from dataclasses import dataclass, field

import numpy as np

from metrics_core.errors import InputError
from metrics_core.formats import listed
from metrics_core.policy.flagging import Choices, FlagPolicy
from metrics_core.policy.labels import forms_of
from metrics_core.policy.writer import Tests, Writer
from metrics_core.predictions import Predictions
from metrics_core.scenario import Words


@dataclass(frozen=True, kw_only=True)
class AsDecided(FlagPolicy):
    rule = "column"
    label = "as decided"

    column: str
    labels: tuple[tuple[str, ...], ...]  # for each action, the labels that mean it
    # Each label with every other way that the file writes it, such as with a full stop.
    variants: tuple[tuple[str, str], ...] = field(default=(), compare=False)

    @property
    def label_columns(self) -> tuple[str, ...]:
        return (self.column,)

    def choices(self, predictions: Predictions) -> Choices:
        if self.column not in predictions.kept:
            raise InputError(f"The rule follows the column “{self.column}”, which was not read.")
        codes, found = predictions.kept[self.column].factorize()
        numbered = reversed(list(enumerate(self.labels, 1)))  # as in code, the first wins
        meant = {form: n for n, own in numbered for form in forms_of(own)}
        keys = (str(label).strip().lower() for label in found)
        return np.array([*(meant.get(key, 0) for key in keys), 0], np.int8)[codes]

    def sentence(self, words: Words) -> str:
        parts = [
            f"{verb} every {words.one('case')} whose “{self.column}” is "
            + listed([f"“{label}”" for label in own], "or")
            for verb, own in zip(self.actions or ("flag",), self.labels, strict=False)
            if own
        ]
        return ", and ".join(parts) or "flag nothing"

    def tests(self, writer: Writer) -> list[tuple[int, Tests]]:
        numbered = enumerate(self.labels, 1)
        return [
            (n, [writer.among(self.column, self._spellings(own))]) for n, own in numbered if own
        ]

    def _spellings(self, labels: tuple[str, ...]) -> list[str]:
        return [*labels, *(spelling for label, spelling in self.variants if label in labels)]

    def assumes(self) -> tuple[str, ...]:
        return (f"Any other label in “{self.column}”, or none, is not flagged.",)

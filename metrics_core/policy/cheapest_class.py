"""The rule that answers each case with the class that has the least expected cost."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from metrics_core.decimals import round_sum
from metrics_core.formats import listed
from metrics_core.lazy import lazy
from metrics_core.policy.base import Policy
from metrics_core.policy.score import Score
from metrics_core.policy.writer import Headings, Writer
from metrics_core.predictions import Floats, Model, Predictions
from metrics_core.reading import Origin
from metrics_core.scenario import Words

_BLOCK = 2**22  # probabilities priced at a time
_TIE_DIGITS = 11  # a tie is broken this many digits below the largest cost


@dataclass(frozen=True, eq=False)
class CheapestClass(Policy):
    """Among equally cheap classes it takes the likeliest, and then the first.

    Its SQL is a CASE whose value is the class, and its Python sets `cheapest`.
    """

    rule = "cheapest_class"
    answer = "cheapest"

    labels: tuple[str, ...]
    chances: tuple[Score | None, ...]  # each class's probability. None: the model gives it none
    prices: Floats = field(repr=False)  # rows are actual classes, and columns answers

    @classmethod
    def of(cls, predictions: Predictions, model: Model, prices: Floats) -> CheapestClass:
        labels, score = predictions.labels, Score.of(predictions)
        origins = model.class_origins or [Origin(label) for label in labels]
        chances = tuple(replace(score, origin=own) if own else None for own in origins)
        return cls(labels, chances, prices)

    @property
    def _read(self) -> dict[int, Score]:
        return {code: score for code, score in enumerate(self.chances) if score}

    @property
    def headings(self) -> Headings:
        return next(iter(self._read.values())).headings

    @lazy
    def _savings(self) -> Floats:
        """What each answer saves on each actual class, against that class's commonest price.

        The highest expected saving is the least expected cost. Most of these are zero, which keeps
        the code short. A tiny bonus on right answers gives a tie to the likelier class.
        """
        savings = np.zeros(self.prices.shape)
        for code in self._read:
            values, times = np.unique(self.prices[code], return_counts=True)
            savings[code] = values[times == times.max()][-1] - self.prices[code]
        largest = float(np.abs(savings).max()) or 1.0
        bonus = 10.0 ** (math.floor(math.log10(largest)) - _TIE_DIGITS)
        savings[list(self._read), list(self._read)] += bonus
        savings[savings != 0] = [round_sum(value) for value in savings[savings != 0]]
        return savings

    def _terms(self, answer: int) -> list[tuple[int, float]]:
        """Largest first, so that classes with the same terms in other places round alike."""
        column = self._savings[:, answer]
        terms = [(code, float(column[code])) for code in np.flatnonzero(column).tolist()]
        return sorted(terms, key=lambda term: -term[1]) or [(next(iter(self._read)), 0.0)]

    def classes(self, probabilities: Floats) -> NDArray[np.intp]:
        """Each row's answer, as a position in `labels`."""
        chosen = np.empty(len(probabilities), np.intp)
        step, rounding = max(1, _BLOCK // len(self.labels)), 1e-14 * np.abs(self._savings).max()
        for start in range(0, len(probabilities), step):
            block = probabilities[start : start + step]
            expected = block @ self._savings
            near_best = expected >= expected.max(axis=1, keepdims=True) - rounding
            # Where rounding decides, add up term by term as the exported code does.
            if (close := near_best.sum(axis=1) > 1).any():
                tied = block[close].T
                for answer in range(len(self.labels)):
                    terms = self._terms(answer)
                    expected[close, answer] = sum(rate * tied[code] for code, rate in terms)
            chosen[start : start + step] = expected.argmax(axis=1)
        return chosen

    def sentence(self, words: Words) -> str:
        return f"give each {words.one('case')} the class with the least expected cost"

    def written(self, writer: Writer) -> str:
        chances, known = {}, []
        for code, score in self._read.items():
            value, tests = score.written(writer)
            chances[code] = writer.named(f"p_{code + 1}", score.as_share(writer, value))
            known += tests

        def expected_saving(answer: int) -> str:
            terms = self._terms(answer)
            return " + ".join(f"{writer.number(rate)} * {chances[code]}" for code, rate in terms)

        scores = [(label, expected_saving(answer)) for answer, label in enumerate(self.labels)]
        return writer.result(self.answer, writer.highest(scores), known)

    def assumes(self) -> tuple[str, ...]:
        first, *_ = scores = list(self._read.values())
        names = list(dict.fromkeys(f"“{score.source.column}”" for score in scores))
        form = first.expected_form
        if others := names[1:]:
            rest = listed(others) if len(others) < 6 else "the other probabilities"
            form += f" The same goes for {rest}."
        return (
            form,
            f"A case with a probability that is {first.absent} gets no class.",
            "Each sum is what an answer is expected to save. Its last decimal place gives a tie "
            "to the likelier class.",
        )

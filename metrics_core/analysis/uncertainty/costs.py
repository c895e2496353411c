"""What some choices cost, or save over other choices, as totals for each class."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from metrics_core.analysis.ranking.forms import LinearForm, for_each
from metrics_core.analysis.uncertainty.cross_validation import Mask
from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.analysis.uncertainty.totals import Totals, combined
from metrics_core.analysis.uncertainty.variance import Variance, variance_by_class
from metrics_core.measures import values_of
from metrics_core.policy.flagging import Choices
from metrics_core.predictions import Floats, Predictions

CLASSES = (True, False)
Scales = tuple[float, float]  # what one positive and one negative stand for


@dataclass(frozen=True, eq=False)
class Priced:
    """A cost or a saving. Each field has the positives first, and then the negatives."""

    classes: Sequence[Totals]
    cases_adding: Floats  # how many cases add to the total
    cases_taking: Floats  # and how many take from it

    @property
    def total(self) -> float:
        return sum(totals.total for totals in self.classes)

    def variance(self, fixed_prevalence: bool, ddof: int = 1) -> Variance:
        return variance_by_class(self.classes, fixed_prevalence, ddof)

    @classmethod
    def mean(cls, repeats: Sequence[Priced]) -> Priced:
        by_class = zip(*(repeat.classes for repeat in repeats), strict=True)
        return cls(
            [combined(parts).repeated(1 / len(repeats)) for parts in by_class],
            np.mean([repeat.cases_adding for repeat in repeats], axis=0),
            np.mean([repeat.cases_taking for repeat in repeats], axis=0),
        )


def _cells(
    predictions: Predictions,
    prices: LinearForm,
    positive: bool,
    choices: Choices,
    baseline: Choices | None,
) -> Iterator[tuple[Mask, Any]]:
    """The rows of one class with each choice or pair of choices, and the value of each.

    The value is a single number unless a price reads a column, which saves passes over the rows.
    """
    member = predictions.actual if positive else ~predictions.actual
    possible = range(1 + max(choices.max(), 0 if baseline is None else baseline.max()))
    for own, other in product(possible, [None] if baseline is None else possible):
        rows = member & (choices == own)
        if other is None:
            rates = prices.rates(own, positive)
        else:
            rows &= baseline == other
            rates = prices.change(positive, own, other)
        if rows.any():
            yield rows, for_each(rates, lambda name: values_of(predictions, name)[rows])  # noqa: B023


def priced(
    predictions: Predictions,
    prices: LinearForm,
    scales: Scales,
    choices: Choices,
    baseline: Choices | None = None,
) -> Priced:
    """What the choices cost or, given a baseline's choices, how much less they cost than those."""
    sample = Sample.of(predictions)
    classes, adding, taking = [Totals(), Totals()], np.zeros(2), np.zeros(2)
    for n, positive in enumerate(CLASSES):
        for rows, values in _cells(predictions, prices, positive, choices, baseline):
            cell = sample.take(rows)
            classes[n] += cell.totals(values).reweighted(scales[n])
            cases = Sample(cell.rows, cell.count)
            adding[n] += cases.sum(values > 0)
            taking[n] += cases.sum(values < 0)
    return Priced(classes, adding, taking)


def mean_priced(
    predictions: Predictions,
    prices: LinearForm,
    scales: Scales,
    repeats: Sequence[Choices],
    baselines: Sequence[Choices] | None = None,
) -> Priced:
    """`priced`, averaged over the repeats of a cross-validation."""
    if baselines is None:
        return Priced.mean([priced(predictions, prices, scales, own) for own in repeats])
    pairs = zip(repeats, baselines, strict=True)
    return Priced.mean([priced(predictions, prices, scales, *pair) for pair in pairs])


def largest_share(
    predictions: Predictions, prices: LinearForm, choices: Choices, baseline: Choices, few: int
) -> float | None:
    """Of what the choices gain on positives, the share that the largest `few` cases make.

    None unless the cases that gain are several times as many.
    """
    positives = predictions.actual
    gains = np.zeros(np.count_nonzero(positives))
    for rows, values in _cells(predictions, prices, True, choices, baseline):
        gains[rows[positives]] = np.maximum(values, 0.0)
    sample = Sample(predictions.rows, predictions.count, predictions.weight).take(positives)
    if sample.weight is not None:
        gains *= sample.weight
    counts = sample.counts
    if counts[gains > 0].sum() < 3 * few:
        return None
    order = np.argsort(-gains)[:few]
    taken = np.diff(np.minimum(np.cumsum(counts[order]), few), prepend=0.0)
    return float(gains[order] @ taken / (gains @ counts))

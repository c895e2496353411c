"""The confusion matrix of several classes, and every measure that follows from it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from metrics_core.analysis.choose.point import tidy
from metrics_core.analysis.metrics import METRICS, Counts, divide
from metrics_core.analysis.uncertainty.sample import Codes, Sample
from metrics_core.predictions import Floats, Predictions


@dataclass(frozen=True)
class ClassResult:
    label: str
    actual: float  # how many cases are of this class
    predicted: float
    right: float
    precision: float | None
    recall: float | None
    f1: float | None
    fbeta: float | None


@dataclass(frozen=True)
class Mistake:
    actual: str
    predicted: str
    cases: float
    share_of_class: float
    cost: float | None


def predicted_classes(predictions: Predictions) -> Codes:
    """With probabilities, the likeliest class; among equals, the first."""
    model = predictions.model
    return model.values.argmax(axis=1) if model.kind == "probabilities" else model.values


def matrix_of(predictions: Predictions, predicted: Codes) -> Floats:
    size = len(predictions.labels)
    cells = predictions.actual.astype(np.intp) * size + predicted
    return Sample.of(predictions).sums(1.0, cells, size * size).reshape(size, size)


class Confusion:
    """Rows are the actual classes, columns the predicted ones."""

    def __init__(self, labels: tuple[str, ...], matrix: Floats, beta: float = 1.0) -> None:
        self.labels = labels
        self.matrix = matrix
        self.actual, self.predicted = matrix.sum(axis=1), matrix.sum(axis=0)
        self.total, self.right = float(matrix.sum()), float(matrix.trace())
        self.classes = [self._class(code, beta) for code in range(len(labels))]

    def _class(self, code: int, beta: float) -> ClassResult:
        actual, predicted = float(self.actual[code]), float(self.predicted[code])
        tp = float(self.matrix[code, code])
        counts = Counts(tp, predicted - tp, actual - tp, 0.0, beta)
        rates = (METRICS[key].compute(counts) for key in ("precision", "recall", "f1", "fbeta"))
        return ClassResult(self.labels[code], tidy(actual), tidy(predicted), tidy(tp), *rates)

    def average(self, key: str, *, weighted: bool = False) -> float | None:
        """Over the classes for which the measure is defined: equally, or by their size."""
        defined = [
            (value, result.actual if weighted else 1.0)
            for result in self.classes
            if (value := getattr(result, key)) is not None
        ]
        return divide(sum(v * size for v, size in defined), sum(size for _, size in defined))

    @property
    def accuracy(self) -> float:
        return min(1.0, self.right / self.total)

    @property
    def baseline_accuracy(self) -> float:
        """Always answering the commonest class."""
        return float(self.actual.max() / self.total)

    @property
    def balanced_accuracy(self) -> float | None:
        return self.average("recall")

    def _chance(self, one: Floats, other: Floats) -> float:
        return float((one / one.sum()) @ (other / other.sum()))

    @property
    def mcc(self) -> float | None:
        spreads = [1 - self._chance(margin, margin) for margin in (self.actual, self.predicted)]
        beyond = self.accuracy - self._chance(self.actual, self.predicted)
        return divide(beyond, math.sqrt(spreads[0] * spreads[1]))

    @property
    def kappa(self) -> float | None:
        chance = self._chance(self.actual, self.predicted)
        return divide(self.accuracy - chance, 1 - chance)

    @property
    def wrong(self) -> Floats:
        return self.matrix - np.diag(self.matrix.diagonal())

    def mistakes(
        self, most: int, costs: Floats | None = None, *, by_cost: bool = False
    ) -> list[Mistake]:
        """The commonest confusions, or the costliest."""
        sizes = (self.wrong * costs if by_cost and costs is not None else self.wrong).ravel()
        cells = np.flatnonzero(sizes > 0)
        cells = cells[np.argsort(-sizes[cells], kind="stable")[:most]]
        return [
            Mistake(
                self.labels[row],
                self.labels[column],
                tidy(self.matrix[row, column]),
                float(self.matrix[row, column] / self.actual[row]),
                None if costs is None else float(self.matrix[row, column] * costs[row, column]),
            )
            for row, column in zip(*np.divmod(cells, len(self.labels)), strict=True)
        ]

    def most_confused(self, most: int) -> NDArray[np.intp]:
        """The classes that take part in most mistakes, in their own order."""
        involved = self.wrong.sum(axis=0) + self.wrong.sum(axis=1)
        return np.sort(np.argsort(-involved, kind="stable")[:most])

"""The report on three classes or more."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.analysis import confusion
from metrics_core.analysis.choose.point import tidy
from metrics_core.analysis.confusion import Confusion
from metrics_core.analysis.ranking.overlays import Overlay, against_the_rest
from metrics_core.analysis.uncertainty.intervals import share_interval
from metrics_core.analysis.uncertainty.sample import Codes, Sample
from metrics_core.analysis.uncertainty.significance import paired_gain
from metrics_core.analysis.uncertainty.totals import Totals, combined
from metrics_core.analysis.uncertainty.variance import Interval
from metrics_core.decimals import round_sum
from metrics_core.errors import InputError
from metrics_core.evaluation.finding import Finding
from metrics_core.evaluation.multiclass.findings import multiclass_findings
from metrics_core.evaluation.unthresholded import PricedRule, UnthresholdedReport
from metrics_core.formats import count, listed
from metrics_core.lazy import lazy, remembered
from metrics_core.notes import Message, Remedy
from metrics_core.policy import CheapestClass
from metrics_core.predictions import Floats, Model, Predictions
from metrics_core.scenario.costs import DIRECTIONS

_ONE_CLASS = (
    Remedy("Or set one class against the rest: choose two classes", "task", "binary"),
    Remedy("Name that class", "positive"),
)
_CLASS_COSTS = Remedy("Price each kind of mistake, as 'class_costs',", "scenario")


@dataclass(frozen=True)
class Cheapest:
    """Choosing each case's class by its expected cost. Nothing is tuned on the outcomes."""

    cost: float
    saving: float  # against the model's own predictions
    saving_interval: Interval | None
    changed: float  # cases that get another class
    accuracy: float


def _matrix(predictions: Predictions) -> Floats:
    return confusion.matrix_of(predictions, remembered(predictions, confusion.predicted_classes))


def _recalls(predictions: Predictions) -> list[Totals]:
    right = remembered(predictions, confusion.predicted_classes) == predictions.actual
    return Sample.of(predictions).totals_by_group(
        right * 1.0, predictions.actual, len(predictions.labels)
    )


class MulticlassReport(UnthresholdedReport):
    def check(self) -> None:
        labels = self.predictions.labels
        self.refuse_threshold_parts(f"{len(labels)} classes", _ONE_CLASS)
        for line in self.scenario.costs:
            if line.on in DIRECTIONS:
                raise InputError(
                    "An under or over cost is for predicted numbers, and this file was read as "
                    f"{len(labels)} classes.",
                    Remedy("If they are quantities, say so", "task", "regression"),
                    _CLASS_COSTS,
                )
            raise InputError(
                f"A cost of flags or misses does not fit a file with {len(labels)} classes.",
                _CLASS_COSTS,
                *_ONE_CLASS,
            )
        codes = {label: code for code, label in enumerate(labels)}
        prices = np.zeros((len(labels), len(labels)))
        for entry in self.scenario.class_costs:
            for label in (entry.actual, entry.predicted):
                if label not in codes:
                    known = [f"'{name}'" for name in labels[:12]]
                    if len(labels) > 12:
                        known.append("others")
                    raise InputError(
                        f"A class cost names '{label}', which is not a class in this file. Use "
                        f"{listed(known, 'or')}."
                    )
            prices[codes[entry.actual], codes[entry.predicted]] += entry.each
        self.class_prices: Floats | None = prices if prices.any() else None

    @property
    def notes(self) -> list[Message]:
        notes, prices = super().notes, self.class_prices
        if prices is not None and (
            free := int((prices == 0).sum() - (prices.diagonal() == 0).sum())
        ):
            notes.append(
                f"No cost is given for {count(free)} of the possible mistakes: they are free."
            )
        return notes

    @property
    def predicted(self) -> Codes:
        return remembered(self.predictions, confusion.predicted_classes)

    @lazy
    def confusion(self) -> Confusion:
        matrix = remembered(self.predictions, _matrix) * self.scale
        return Confusion(self.predictions.labels, matrix, self.scenario.beta)

    @property
    def constant_answer(self) -> Confusion:
        """What always answering the commonest class would give."""
        table = self.confusion
        matrix = np.zeros_like(table.matrix)
        matrix[:, table.actual.argmax()] = table.actual
        return Confusion(table.labels, matrix, self.scenario.beta)

    @property
    def recall_intervals(self) -> list[Interval | None]:
        return [share_interval(own) for own in remembered(self.predictions, _recalls)]

    @property
    def accuracy_interval(self) -> Interval | None:
        return share_interval(combined(remembered(self.predictions, _recalls)))

    @property
    def scores(self) -> Model | None:
        """The model that gives a number for each class, if the file has one."""
        return next((m for m in self.predictions.models if m.kind == "probabilities"), None)

    @property
    def curves(self) -> list[Overlay | None]:
        """Each class against the rest. Empty without scores."""
        return remembered(self.predictions, against_the_rest, self.scores) if self.scores else []

    def case_values(self) -> dict[str, Floats]:
        return {"accuracy": (self.predicted == self.predictions.actual) * 1.0}

    # Money

    def case_costs(self) -> Floats | None:
        prices = self.class_prices
        return None if prices is None else prices[self.predictions.actual, self.predicted]

    @lazy
    def cost(self) -> float | None:
        prices = self.class_prices
        return None if prices is None else round_sum((self.confusion.matrix * prices).sum())

    @lazy
    def _cheapest_rule(self) -> tuple[PricedRule[CheapestClass], Codes] | None:
        """With each row's answer. Nothing is fitted, so every case is already held out."""
        prices, scores = self.class_prices, self.scores
        if prices is None or scores is None or not scores.is_probability:
            return None
        policy = CheapestClass.of(self.predictions, scores, prices)
        answers = policy.classes(scores.values)
        each = prices[self.predictions.actual, answers]
        savings = prices[self.predictions.actual, self.predicted] - each
        return self.priced(policy, each, paired_gain(self.cases, savings, self.scale)), answers

    @lazy
    def cheapest(self) -> Cheapest | None:
        if self._cheapest_rule is None:
            return None
        (rule, answers), cases = self._cheapest_rule, self.cases
        return Cheapest(
            rule.cost,
            rule.saving,
            rule.expected_saving.interval if rule.expected_saving else None,
            tidy(cases.sum(answers != self.predicted) * self.scale),
            cases.sum(answers == self.predictions.actual) / cases.sum(),
        )

    @property
    def recommended(self) -> PricedRule[CheapestClass] | None:
        """None too where the probabilities are so poor that following them is clearly dearer."""
        if self._cheapest_rule is None:
            return None
        rule = self._cheapest_rule[0]
        return None if rule.expected_saving and rule.expected_saving.interval[1] < 0 else rule

    def find(self) -> list[Finding]:
        return multiclass_findings(self.confusion, self.words)

    def summary(self) -> dict[str, Any]:
        table = self.confusion
        averages = {
            f"{kind}_{key}": table.average(key, weighted=kind == "weighted")
            for kind in ("macro", "weighted")
            for key in ("precision", "recall", "f1", "fbeta")
        }
        overall = ("accuracy", "balanced_accuracy", "mcc", "kappa")
        return {**{key: getattr(table, key) for key in overall}, **averages, "cost": self.cost}

    def parts(self) -> dict[str, Any]:
        table = self.confusion
        curves = self.curves or [None] * len(table.labels)
        classes = [
            {
                **vars(result),
                "recall_interval": interval,
                "roc_auc": curve and curve.roc_auc,
                "average_precision": curve and curve.average_precision,
            }
            for result, interval, curve in zip(
                table.classes, self.recall_intervals, curves, strict=True
            )
        ]
        details = {
            "labels": table.labels,
            "matrix": [[tidy(cell) for cell in row] for row in table.matrix.tolist()],
            **self.summary(),
            "accuracy_interval": self.accuracy_interval,
            "baseline_accuracy": table.baseline_accuracy,
            "classes": classes,
            "confusions": table.mistakes(10, self.class_prices),
            "cheapest": self.cheapest,
        }
        return {"scope": self.scope, "recommended": self.recommended, "multiclass": details}

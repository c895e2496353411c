"""Automate or refer, as the two-class problem whose positive is a wrong answer.

A referral is a flag, a wrong answer that is automated is a miss, and accuracy among the automated
is NPV. This puts a scenario on those terms, and reads a rule's totals back.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from metrics_core.analysis.choose.point import Point, tidy
from metrics_core.decimals import round_sum
from metrics_core.errors import InputError
from metrics_core.lazy import remembered
from metrics_core.notes import Note, Remedy
from metrics_core.predictions import ACTUAL_CLASS, ANSWER, Floats, Predictions
from metrics_core.scenario import ClassCost, Cost, Scenario
from metrics_core.scenario.costs import CLASS_COST
from metrics_core.scenario.words import AUTOMATION

JOB = "automate"
OFFER = Note(
    "The model could answer the cases that it is sure of, and refer the rest to a person.",
    Remedy("Find how many", "task", JOB),
    code="can_automate",
)


def can_automate(predictions: Predictions) -> bool:
    """Whether the file has a confidence or class probabilities, and is not yet read for them."""
    if predictions.automates or predictions.task == "regression" or not predictions.reading:
        return False
    if predictions.task == "binary":
        has_two = len(predictions.reading.classes) <= 2
        return has_two and predictions.model.kind == "score" and predictions.model.is_probability
    has_chances = any(model.kind == "probabilities" for model in predictions.models)
    return has_chances or any(note.code == OFFER.code for note in predictions.notes)


def names_in(predictions: Predictions) -> list[str]:
    """The file's own words that a report may show: its name, columns, classes and segments."""
    kept = predictions.kept.items()
    group = predictions.columns.get("group")
    labelled = [own for name, own in kept if own.dtype == "category" and name != group]
    labels = [str(label) for own in labelled for label in own.cat.categories]
    return [predictions.title, *predictions.settled_reading().options.columns, *labels]


def on_its_terms(predictions: Predictions, scenario: Scenario) -> Scenario:
    """With the task's nouns, its floor on accuracy, and a line that charges the class costs."""
    if not predictions.automates:
        if scenario.min_accuracy is not None:
            raise InputError(
                "A floor on accuracy is for the answers that a model gives automatically.",
                Remedy("Choose which to automate", "task", JOB),
            )
        return scenario
    if scenario.has_two_actions:
        raise InputError("A case is either automated or referred. Remove the second action.")
    if scenario.min_accuracy is not None:
        scenario = replace(scenario, min_npv=scenario.min_accuracy, min_accuracy=None)
    words, costs = replace(scenario.words, **AUTOMATION), _with_class_lines(scenario)
    return replace(scenario, words=words, job=JOB, costs=costs)


def _with_class_lines(scenario: Scenario) -> list[Cost]:
    """They wait for a referral's cost or a limit. Once replaced by another line, they stay out."""
    costs = list(scenario.costs)
    is_replaced = scenario.job == JOB and any(line.on == "fn" for line in costs)
    is_there = any(line.column == CLASS_COST for line in costs)
    if not scenario.class_costs or is_there or is_replaced or not (costs or scenario.has_limits):
        return costs
    costs.append(Cost("fn", per_amount=1, column=CLASS_COST, name="Wrong answer, by class"))
    if any(cell.each and cell.actual == cell.predicted for cell in scenario.class_costs):
        costs.append(Cost("tn", per_amount=1, column=CLASS_COST, name="Right answer, by class"))
    return costs


def with_class_costs(predictions: Predictions, scenario: Scenario) -> Predictions:
    """With a column of what each row's answer costs, for a cost line to add up."""
    if not (predictions.automates and scenario.class_costs):
        return predictions
    return remembered(predictions, _priced, tuple(scenario.class_costs)) or predictions


def _priced(predictions: Predictions, cells: tuple[ClassCost, ...]) -> Predictions | None:
    """None if the rows have those prices already."""
    prices = _prices(predictions, cells) if predictions.has_outcomes else np.zeros(predictions.rows)
    if CLASS_COST in predictions.kept and np.array_equal(predictions.kept[CLASS_COST], prices):
        return None
    column = pd.Series(prices, name=CLASS_COST)
    return replace(predictions, kept={**predictions.kept, CLASS_COST: column})


def _prices(predictions: Predictions, cells: tuple[ClassCost, ...]) -> Floats:
    if ANSWER not in predictions.kept:
        raise InputError(
            "Class costs need each case's actual class and the model's answer, and this file says "
            "only whether the answer was right. Give one cost for every wrong answer instead."
        )
    actual, answer = (predictions.kept[name].cat for name in (ACTUAL_CLASS, ANSWER))
    rows, columns = (
        {label.casefold(): code for code, label in enumerate(own.categories)}
        for own in (actual, answer)
    )
    matrix = np.zeros((len(actual.categories), len(answer.categories)))
    for cell in cells:
        row, column = rows.get(cell.actual.casefold()), columns.get(cell.predicted.casefold())
        if row is not None and column is not None:  # a later file may lack a class
            matrix[row, column] += cell.each
    return matrix[actual.codes.to_numpy(), answer.codes.to_numpy()]


@dataclass(frozen=True)
class Automation:
    """What a rule does. Cases with a confidence of `threshold` or less are referred."""

    threshold: float | None
    automated: float
    referred: float
    wrong: float  # among the automated
    automated_share: float
    accuracy: float | None  # among the automated

    @classmethod
    def of(cls, point: Point) -> "Automation":
        automated = tidy(round_sum(point.tn + point.fn))
        share = automated / (automated + point.flagged)
        accuracy = point.tn / automated if automated else None
        return cls(point.threshold, automated, point.flagged, point.fn, share, accuracy)


def by_class(predictions: Predictions, point: Point, scales: tuple[float, float]) -> pd.DataFrame:
    """For each pair of actual class and answer: its cases, and those referred and let through.

    `scales` are what a wrong and a right answer count for, under a volume or a prevalence.
    """
    mass = np.where(predictions.actual, *scales)
    if predictions.mass is not None:
        mass = mass * predictions.mass
    referred = point.policy.choices(predictions) > 0
    through = mass * (predictions.actual & ~referred)
    prices = predictions.kept[CLASS_COST].to_numpy() if CLASS_COST in predictions.kept else 0.0
    rows = pd.DataFrame(
        {"cases": mass, "referred": mass * referred, "through": through, "cost": through * prices}
    )
    unscaled = np.ones(predictions.rows) if predictions.count is None else predictions.count
    rows = rows.assign(rows=unscaled, rows_through=unscaled * (through > 0))
    pairs = [predictions.kept[name].array for name in (ACTUAL_CLASS, ANSWER)]
    return rows.groupby(pairs, observed=True).sum()

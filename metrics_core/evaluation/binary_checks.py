"""Whether a scenario fits a file with two classes, and what had to be assumed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from metrics_core import formats
from metrics_core.errors import InputError
from metrics_core.predictions import Predictions
from metrics_core.scenario import OUTCOMES, Scenario

if TYPE_CHECKING:
    from metrics_core.evaluation.binary import BinaryReport


def refuse_misfits(predictions: Predictions, own: Scenario, proposals: Sequence[Scenario]) -> None:
    for scenario in (own, *proposals):
        for line in scenario.costs:
            if line.on not in OUTCOMES:
                raise InputError(
                    f"A cost on '{line.on}' is for predicted numbers, and this file has two "
                    f"classes. Put it on {formats.listed(list(OUTCOMES), 'or')}."
                )
            if line.per_amount and predictions.amount is None:
                raise InputError(
                    f"The cost on '{line.on}' depends on each case's amount, and no amount "
                    "column is in use. Name one with --amount, or give a cost for each case."
                )
        if scenario.class_costs:
            raise InputError(
                "Class costs are for three classes or more, and this file has two. "
                "Give costs on fp, fn, tp, tn or flagged instead."
            )
    for position, proposal in enumerate(proposals, 1):
        if not proposal.costs:
            raise InputError(
                f"The proposal '{proposal.name or position}' has no costs. Add its cost lines."
            )


def is_percentage(threshold: float, predictions: Predictions) -> bool:
    """Whether a threshold is in the file's units of 0 to 100, while its scores now run to 1."""
    origin = predictions.model.origin
    return bool(
        origin and origin.divisor == 100 and predictions.model.is_probability and threshold > 1
    )


def assumptions(report: BinaryReport) -> list[str]:
    notes, scenario = [], report.scenario
    if report.today is None and not any("--threshold" in note for note in report.predictions.notes):
        notes.append(
            "The scores are not probabilities, so 0.5 means nothing for them. Give the "
            "threshold in use today with --threshold to see what it costs."
        )
    if not report.has_score and scenario.threshold is not None:
        notes.append("The threshold is not used: the file has predicted classes and no score.")
    if scenario.threshold is not None and is_percentage(scenario.threshold, report.predictions):
        notes.append(
            f"The threshold of {formats.plain(scenario.threshold)} is taken as a percentage, like "
            f"the scores, and so is {formats.plain(report.today)}."
        )
    if scenario.capacity is not None and scenario.volume is None:
        notes.append(
            f"The capacity of {formats.count(scenario.capacity)} is taken to be for all "
            f"{formats.count(report.sweep.total)} cases in the file. If it is for a week or a "
            "month, give the number of cases in that period with --volume."
        )
    return notes

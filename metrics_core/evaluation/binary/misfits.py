"""Whether a scenario fits a file with two classes."""

from collections.abc import Sequence

from metrics_core import formats
from metrics_core.analysis.choose.prices import measures_of, prices_of
from metrics_core.errors import InputError
from metrics_core.measures import AMOUNT, name_of, values_of
from metrics_core.predictions import Predictions
from metrics_core.scenario import OUTCOMES, Scenario

_WEIGHTS = 1e-60, 1e60  # beyond these, their squares and cubes leave the range of a float


def refuse_misfits(predictions: Predictions, own: Scenario, proposals: Sequence[Scenario]) -> None:
    for scenario in (own, *proposals):
        for line in scenario.costs:
            if line.on not in OUTCOMES:
                raise InputError(
                    "An under or over cost is for predicted numbers, and this file has two "
                    f"classes. Put it on {formats.listed(list(OUTCOMES), 'or')}."
                )
        if predictions.automates:
            if scenario.class_costs and scenario.class_costs != own.class_costs:
                raise InputError(
                    f"The proposal '{scenario.name}' has other class costs than the scenario. Give "
                    "both the same, and let their cost lines differ."
                )
        elif scenario.class_costs:
            raise InputError(
                "Class costs are for three classes or more, and this file has two. "
                "Give costs on fp, fn, tp, tn or flagged instead."
            )
    for position, proposal in enumerate(proposals, 1):
        if not proposal.costs:
            raise InputError(
                f"The proposal '{proposal.name or position}' has no costs. Add its cost lines."
            )
        _refuse_other_actions(own, proposal, proposal.name or str(position))
    amount = [] if predictions.amount is None else [AMOUNT]
    for measure in sorted({*measures_of(own, *proposals), *amount}):
        values_of(predictions, measure)
    if own.has_two_actions and predictions.model.kind != "score":
        raise InputError(
            "Two actions need a score to cut twice, and this file has only predicted classes. "
            "Export the model's scores, or keep to one action."
        )
    if own.budget is not None:
        _refuse_budget(predictions, own)
    weight = predictions.weight
    if weight is not None and not _WEIGHTS[0] <= weight.min() <= weight.max() <= _WEIGHTS[1]:
        raise InputError(
            f"The weights run from {weight.min():g} to {weight.max():g}, too extreme to count "
            "with. Rescale them, so that a typical one is near 1."
        )


def _refuse_other_actions(own: Scenario, proposal: Scenario, name: str) -> None:
    """Its lines would go unused or to the wrong action, or the second action would be free."""
    if own.has_two_actions or proposal.has_two_actions:
        ours, theirs = (
            formats.listed([f"“{a}”" for a in s.actions], "and then")
            if s.has_two_actions
            else "one action"
            for s in (own, proposal)
        )
        if ours != theirs:
            raise InputError(
                f"The proposal '{name}' is for {theirs}, and the scenario is for {ours}. Give "
                "both the same 'actions', with cost lines for each."
            )


def _refuse_budget(predictions: Predictions, scenario: Scenario) -> None:
    if not scenario.spending:
        raise InputError(
            "There is a budget, and no cost line counts towards it. Say what each action costs, "
            "or mark the lines that are spending.",
            code="nothing_to_spend",
        )
    for measure in prices_of(scenario, scenario.spending).measures():
        if values_of(predictions, measure).min() < 0:
            name = name_of(predictions, measure)
            raise InputError(
                f"“{name}” has negative values and counts towards the budget. Spending cannot be "
                "negative: correct those rows, or take that line out of the budget."
            )

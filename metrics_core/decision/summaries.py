"""What a rule did to some rows, as a record keeps it and a check compares it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.choose.policies import ledger_of
from metrics_core.analysis.choose.prices import losses_of, measures_of, prices_of
from metrics_core.analysis.drift.effects import effect_of, measured
from metrics_core.analysis.drift.summary import AS_IS, CHOICES, RuleSummary
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Cell, Ledger
from metrics_core.analysis.ranking.sweep import sweep_of
from metrics_core.analysis.uncertainty.costs import CLASSES, priced
from metrics_core.analysis.uncertainty.from_sweep import EVERY_CASE, form_totals
from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.analysis.uncertainty.totals import Totals, combined
from metrics_core.analysis.uncertainty.variance import DesignEffect, largest
from metrics_core.measures import values_of
from metrics_core.policy import FlagPolicy
from metrics_core.policy.flagging import Choices
from metrics_core.predictions import Predictions
from metrics_core.scenario import Scenario

COLUMN = "column "  # before a measure: the name of that column's sums


def summarise(
    rows: Predictions,
    scenario: Scenario,
    policy: FlagPolicy,
    marks: Sequence[float],
    baseline: Choices | None,
) -> RuleSummary:
    """At the file's own weights. Without a baseline, the saving is over flagging nothing."""
    measures = sorted(measures_of(scenario))
    sweep = sweep_of(rows, measures)
    ledger = ledger_of(policy, rows, sweep, measures)
    summary = RuleSummary.of(ledger, sweep if policy.needs == "score" else None, marks)
    effects: dict[str, DesignEffect] = {}
    if scenario.costs:
        prices = prices_of(scenario)
        before = np.zeros(rows.rows, np.int8) if baseline is None else baseline
        money = {name: _by_class(ledger, form) for name, form in _forms(scenario).items()}
        money["before"] = priced(rows, prices, AS_IS, before).classes
        money["saving"] = priced(rows, prices, AS_IS, policy.choices(rows), before).classes
        columns = {COLUMN + name: _column(rows, name) for name in prices.measures()}
        for name, classes in (money | columns).items():
            summary = summary.with_totals(name, classes)
        effects["cost_rose"] = effect_of(combined(money["cost"]))
        effects["saving_fell"] = effect_of(combined(money["saving"]))
        effects["column_shifted"] = largest(
            [effect_of(totals) for classes in columns.values() for totals in classes]
        )
    for limit in Limits.of(scenario).each:
        among = EVERY_CASE if limit.outside is None else limit.inside + limit.outside
        effects[limit.key] = effect_of(form_totals(ledger, limit.inside, among))
    all_effects = {**summary.effects, **measured(effects)}
    return replace(summary, has_outcomes=rows.has_outcomes, effects=all_effects)


def _forms(scenario: Scenario) -> dict[str, LinearForm]:
    prices = prices_of(scenario)
    return {
        "cost": prices,
        "loss": losses_of(scenario),
        "spend": prices_of(scenario, scenario.spending),
        **{f"all {choice}": _for_all(prices, choice) for choice in CHOICES},
    }


def _for_all(prices: LinearForm, choice: int) -> LinearForm:
    """What the cases would cost if they all got one choice."""
    own = [(cell, rate) for cell, rate in prices.terms.items() if cell.choice == choice]
    return LinearForm.of((cell._replace(choice=n), rate) for cell, rate in own for n in CHOICES)


def _by_class(ledger: Ledger, form: LinearForm) -> Sequence[Totals]:
    classes = (LinearForm.of((Cell(n, positive), 1.0) for n in CHOICES) for positive in CLASSES)
    return [form_totals(ledger, form, members) for members in classes]


def _column(rows: Predictions, measure: str) -> Sequence[Totals]:
    classes = (~rows.actual).view(np.int8)
    return Sample.of(rows).totals_by_group(values_of(rows, measure), classes, 2)

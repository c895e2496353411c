"""Each way of choosing a two-class rule, as a `Fit` for cross-validation and the backtest."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from metrics_core.analysis.choose import per_case
from metrics_core.analysis.choose.conflicts import as_near_as_can_be
from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.ranking.sweep import Sweep, sweep_of
from metrics_core.analysis.uncertainty.costs import Scales
from metrics_core.analysis.uncertainty.cross_validation import (
    Fit,
    Mask,
    Predict,
    cross_val_predict,
    cross_validation,
    optimism_is_negligible,
)
from metrics_core.lazy import remembered
from metrics_core.measures import values_of
from metrics_core.policy import ByGain, Curve
from metrics_core.policy.flagging import Choices
from metrics_core.predictions import Floats, Predictions


def cheapest_cuts(sweep: Sweep, train: Mask, prices: LinearForm, limits: Limits) -> Ledger:
    """On the training rows, with any capacity or budget scaled to their share of the file."""
    training = sweep.subset(train)
    return as_near_as_can_be(training, prices, limits.changed(share=training.total / sweep.total))


def choices_under(cuts: Ledger, scores: Floats) -> Choices:
    """For other cases: how many of the cuts each score reaches."""
    sweep: Sweep = cuts.sweep
    choices = np.zeros(len(scores), np.int8)
    for cut in (cuts, cuts.rule_in) if cuts.second_rows else (cuts,):
        if (last := sweep.gap(cut)[0]) is not None:
            choices += scores <= last if sweep.lower_is_positive else scores >= last
    return choices


def fit_cuts(scales: Scales, measures: Sequence[str], prices: LinearForm, limits: Limits) -> Fit:
    """The cheapest threshold or, with two actions, pair of thresholds."""

    def fit(predictions: Predictions, train: Mask) -> Predict:
        sweep = sweep_of(predictions, measures).with_scales(scales)
        cuts = cheapest_cuts(sweep, train, prices, limits)
        return lambda test_idx: choices_under(cuts, predictions.model.values[test_idx])

    return fit


def held_out_cuts(
    predictions: Predictions,
    sweep: Sweep,
    measures: Sequence[str],
    prices: LinearForm,
    limits: Limits,
) -> tuple[Predictions, list[Choices]]:
    """The rows and, for each repeat, their choices under cuts that were not tuned on them."""
    if optimism_is_negligible(predictions):
        cuts = as_near_as_can_be(sweep, prices, limits)
        return predictions, [choices_under(cuts, predictions.model.values)]
    cv = cross_validation(predictions, measures)
    return cv.predictions, cross_val_predict(fit_cuts(sweep.scales, measures, prices, limits), cv)


def _fitted_curves(predictions: Predictions, scales: Scales, of_odds: bool) -> dict[int, Curve]:
    """By training set. No cost changes a curve, so they are kept while a slider moves."""
    return {}


def fit_per_case(
    blank: ByGain, scales: Scales, measures: Sequence[str], prices: LinearForm, limits: Limits
) -> Fit:
    """A per-case rule like `blank`, with its curve and its charges fitted again."""
    is_charged = any(limit.key in ("capacity", "budget") for limit in limits.each)

    def fit(predictions: Predictions, train: Mask) -> Predict:
        sweep = sweep_of(predictions, measures).with_scales(scales)
        training, rule = sweep.subset(train), blank
        if curve := blank.curve:
            curves = remembered(predictions, _fitted_curves, scales, curve.of_odds)
            if (key := hash(np.packbits(train).tobytes())) not in curves:
                curves[key] = per_case.curve_of(training, curve.of_odds)
            rule = replace(blank, curve=curves[key])
        columns = partial(values_of, predictions)
        rows = per_case.Rows(
            predictions.actual, predictions.model.values, predictions.mass, scales, columns
        )
        within = limits.changed(share=training.total / sweep.total)
        rule = per_case.fitted(rule, rows.some(train if is_charged else slice(0)), prices, within)

        def predict(test_idx: Indices) -> Choices:
            test = rows.some(test_idx)
            return rule.chosen(rule.gains(test.scores, test.columns))

        return predict

    return fit

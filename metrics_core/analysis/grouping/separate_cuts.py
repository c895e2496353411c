"""What a threshold for each group would save over one for all, on held-out cases."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.analysis.choose.fitting import cheapest_cuts, choices_under, fit_cuts
from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.grouping.groups import Groups
from metrics_core.analysis.grouping.rates import group_sweeps
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.uncertainty.costs import Scales, mean_priced
from metrics_core.analysis.uncertainty.cross_validation import (
    Mask,
    Predict,
    cross_val_predict,
    cross_validation,
    has_enough,
)
from metrics_core.analysis.uncertainty.significance import Gain
from metrics_core.lazy import remembered
from metrics_core.policy.flagging import Choices
from metrics_core.predictions import Predictions

# The folds share most of their cases, so the variance over cases misses the luck in the cuts. On
# simulated groups that are alike, the saving's standard deviation was 1.4 to 1.6 times as large.
_TUNING_VARIANCE = 2.5
_MOST_SEARCHES_TO_REPEAT = 6


def separate_saving(
    predictions: Predictions,
    groups: Groups,
    scales: Scales,
    measures: Sequence[str],
    prices: LinearForm,
    actions: int,
    fixed_prevalence: bool,
) -> Gain | None:
    """A group with too few cases keeps the common cut. None if no group is large enough.

    Limits are left aside, since they bind the groups together.
    """
    sweeps = remembered(predictions, group_sweeps, groups, measures)
    large = [n for n, sweep in enumerate(sweeps) if has_enough(sweep)]
    if not large:
        return None
    once = len(large) * actions**2 > _MOST_SEARCHES_TO_REPEAT
    cv = cross_validation(predictions, measures, also=groups.codes.astype(float), once=once)
    if cv.predictions is not predictions:
        groups = replace(groups, codes=groups.codes[cv.source])
        sweeps = group_sweeps(cv.predictions, groups, measures)
    no_limits = Limits(actions=actions)
    fit_common = fit_cuts(scales, measures, prices, no_limits)

    def fit_separate(rows: Predictions, train: Mask) -> Predict:
        predict_common = fit_common(rows, train)
        own_cuts = {
            n: cheapest_cuts(sweeps[n].with_scales(scales), in_group, prices, no_limits)
            for n in large
            if (in_group := train[groups.rows[n]]).any()
        }

        def predict(test_idx: Indices) -> Choices:
            choices, codes = predict_common(test_idx), groups.codes[test_idx]
            for n, cuts in own_cuts.items():
                members = np.flatnonzero(codes == n)
                choices[members] = choices_under(cuts, rows.model.values[test_idx[members]])
            return choices

        return predict

    separate, common = (cross_val_predict(fit, cv) for fit in (fit_separate, fit_common))
    saving = mean_priced(cv.predictions, prices, scales, separate, common)
    return Gain.of(saving.total, saving.variance(fixed_prevalence).times(_TUNING_VARIANCE))

"""What changing the model saves on new cases, when each has its cuts chosen on the others.

Both models meet the same folds, so luck in the cases cancels, and neither is priced on a case that
helped to choose its cuts.
"""

from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.sweep import Sweep, columns_of, sweep_with
from metrics_core.analysis.uncertainty.held_out import REPEATS, Cards, has_enough
from metrics_core.analysis.uncertainty.spread import Total, total_of
from metrics_core.analysis.uncertainty.tally import Gain
from metrics_core.lazy import once
from metrics_core.predictions import Predictions

_RIVAL = "rival"


def held_out_saving(
    predictions: Predictions,
    rival: Predictions,
    theirs: Sweep,
    prices: LinearForm,
    limits: Limits,
    fixed_prevalence: bool = False,
) -> Gain | None:
    """The main model's cost less the rival's. `theirs` is the rival's sweep, scaled."""
    if not has_enough(theirs):
        return None
    given = columns_of(predictions, (prices + limits.spend).measures())
    measures = [name for name in given if name not in ("weight", "count")]

    def both() -> Sweep:
        """The main model's, with ties broken by the rival, so that row order changes nothing."""
        keys = theirs.turned(rival.model.values.astype(float))
        return sweep_with(predictions, {_RIVAL: keys, **{m: given[m] for m in measures}, **given})

    ours = once(predictions, (rival, *measures), both).with_scales(theirs.scales)
    cards = Cards(ours, lambda _: [_RIVAL, *measures])
    rankings, savings = (cards.ranked_by(theirs, _RIVAL), cards.ranking), []
    for dealing in cards.dealings(REPEATS if cards.are_even else 1):
        new, old = (dealing.by_cuts(ranking, prices, limits) for ranking in rankings)
        savings.append(total_of(dealing.hands, prices, new, old, fixed_prevalence=fixed_prevalence))
    saving = Total.mean(savings)
    return Gain.of(saving.value, saving.variance)

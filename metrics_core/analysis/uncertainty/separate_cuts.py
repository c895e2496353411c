"""What a cut for each group would save over one for all, with both chosen on other cases."""

from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.ranking.sweep import Sweep, columns_of, sweep_with
from metrics_core.analysis.uncertainty.held_out import (
    Cards,
    Dealing,
    Ranking,
    has_enough,
    repeats_for,
)
from metrics_core.analysis.uncertainty.spread import Hand, Total, total_of
from metrics_core.analysis.uncertainty.tally import Codes, Gain
from metrics_core.predictions import Predictions

_GROUP = "group"
# The folds share most of their cases, so luck in the cuts is not in the variance over cases. On
# simulated groups that are alike, the saving strayed 1.4 to 1.6 times as far as that allows.
_TUNING_NOISE = 2.5
_FEW_SEARCHES = 6  # with more groups and actions than this, the cases are dealt only once


def _some(hand: Hand, cards: Indices) -> Hand:
    def column(name: str) -> Any:
        return hand.column(name)[cards]

    weight, held = (hand.of(values, cards) for values in (hand.weight, hand.held))
    return replace(hand, size=len(cards), weight=weight, held=held, column=column)


def separate_saving(
    predictions: Predictions,
    codes: Codes,
    sweeps: list[Sweep],
    prices: LinearForm,
    actions: int,
    fixed_prevalence: bool,
) -> Gain | None:
    """`sweeps` are the groups', scaled. One with too few cases keeps the common cut.

    Limits are left aside, since they bind the groups together. None if no group is large enough.
    """
    large = [n for n, own in enumerate(sweeps) if has_enough(own)]
    if not large:
        return None
    given, free = columns_of(predictions, prices.measures()), Limits(actions=actions)
    measures = [name for name in given if name not in ("weight", "count")]
    columns = {_GROUP: codes.astype(float), **{name: given[name] for name in measures}, **given}
    whole = sweep_with(predictions, columns).with_scales(sweeps[0].scales)
    cards, groups = Cards(whole, lambda _: [_GROUP, *measures]), []
    for n in large:
        members = [np.flatnonzero(hand.column(_GROUP) == n) for hand in cards.hands]
        rows = [
            np.searchsorted(sweeps[n].side(side).keys, whole.side(side).keys[every[own]])
            for side, every, own in zip((True, False), cards.ranking.rows, members, strict=True)
        ]
        groups.append((members, Ranking(sweeps[n], rows)))
    savings = []
    for dealing in cards.dealings(
        repeats_for(whole) if len(large) * actions**2 <= _FEW_SEARCHES else 1
    ):
        common = dealing.by_cuts(cards.ranking, prices, free)
        separate = [choices.copy() for choices in common]
        for members, ranking in groups:
            part = Dealing(
                list(map(_some, dealing.hands, members)),
                [folds[own] for folds, own in zip(dealing.folds, members, strict=True)],
            )
            for side, choices in enumerate(part.by_cuts(ranking, prices, free)):
                separate[side][members[side]] = choices
        savings.append(
            total_of(dealing.hands, prices, separate, common, fixed_prevalence=fixed_prevalence)
        )
    saving = Total.mean(savings)
    return Gain.of(saving.value, saving.variance * _TUNING_NOISE)

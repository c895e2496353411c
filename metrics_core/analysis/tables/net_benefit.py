"""The decision curve: catches less false alarms, at the odds that each threshold stands for."""

from dataclasses import dataclass

import numpy as np

from metrics_core.analysis.ranking.sweep import Sweep


@dataclass(frozen=True)
class Benefit:
    """For each case. Flagging nothing has none."""

    threshold: float  # a probability of being positive
    model: float
    all: float


def net_benefit(sweep: Sweep) -> list[Benefit]:
    """Of a sweep of probabilities, flagging at each threshold itself."""
    hundredths = np.arange(1, 100)
    odds = hundredths / (100 - hundredths)
    cuts = (100 - hundredths if sweep.lower_is_positive else hundredths) / 100
    caught, alarms = sweep.counts_at(cuts)
    model = (caught - alarms * odds) / sweep.total
    everything = (sweep.positives - sweep.negatives * odds) / sweep.total
    return [
        Benefit(*row) for row in np.column_stack([hundredths / 100, model, everything]).tolist()
    ]

"""How far apart the groups are in the share flagged, and in cost. A description, not a test."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from metrics_core.analysis.uncertainty.significance import critical_z, z_of_means, z_of_shares
from metrics_core.analysis.uncertainty.totals import Totals

FEWEST_IN_GROUP = 30  # smaller groups would be the lowest and the highest by luck alone


@dataclass(frozen=True)
class Gap:
    low: int  # the positions of two groups
    high: int
    is_clear: bool  # more than chance explains, though the two were picked from all pairs
    left_out: int  # groups too small to be either


def gap_in(groups: Sequence[Totals], is_share: bool) -> Gap | None:
    """Between the extremes or, for a mean that one case can sway, the pair most surely apart."""
    large = [n for n, totals in enumerate(groups) if totals.cases > FEWEST_IN_GROUP - 0.5]
    if len(large) < 2:
        return None
    ranked = sorted(large, key=lambda n: groups[n].mean or 0.0)
    limit, left_out = critical_z(0.025, len(large) * (len(large) - 1)), len(groups) - len(large)

    def apart(pair: Sequence[int]) -> float:
        return (z_of_shares if is_share else z_of_means)(groups[pair[1]], groups[pair[0]])

    pair: Sequence[int] = ranked[0], ranked[-1]
    if not is_share and apart(pair) <= limit:
        surest = max(permutations(large, 2), key=apart)
        pair = surest if apart(surest) > limit else pair
    return Gap(pair[0], pair[1], apart(pair) > limit, left_out)

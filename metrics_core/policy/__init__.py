"""A rule as one value: what it does to rows, and how it is said, written and stored."""

from metrics_core.policy.base import Policy
from metrics_core.policy.buffer import Buffer
from metrics_core.policy.by_gain import ByGain
from metrics_core.policy.cheapest_class import CheapestClass
from metrics_core.policy.cuts import AsPredicted, Bands, Cut, Everything, Nothing, Threshold
from metrics_core.policy.decided import AsDecided
from metrics_core.policy.dialects import DIALECTS
from metrics_core.policy.flagging import FlagPolicy
from metrics_core.policy.gains import Curve, Stake
from metrics_core.policy.kinds import KINDS, policy_from
from metrics_core.policy.score import Score

__all__ = [
    "DIALECTS",
    "KINDS",
    "AsDecided",
    "AsPredicted",
    "Bands",
    "Buffer",
    "ByGain",
    "CheapestClass",
    "Curve",
    "Cut",
    "Everything",
    "FlagPolicy",
    "Nothing",
    "Policy",
    "Score",
    "Stake",
    "Threshold",
    "policy_from",
]

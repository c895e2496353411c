"""The kinds of rule that a record can hold, by the names that JSON gives them."""

from collections.abc import Mapping
from typing import Any

from metrics_core.errors import InputError
from metrics_core.policy.by_gain import ByGain
from metrics_core.policy.cuts import AsPredicted, Bands, Everything, Nothing, Threshold
from metrics_core.policy.decided import AsDecided
from metrics_core.policy.flagging import FlagPolicy
from metrics_core.scenario.documents import built
from metrics_core.scenario.valid import quoted

KINDS: dict[str, type[FlagPolicy]] = {
    kind.rule: kind
    for kind in (Nothing, Everything, AsPredicted, Threshold, Bands, ByGain, AsDecided)
}


def policy_from(data: Mapping[str, Any]) -> FlagPolicy:
    """The reverse of `FlagPolicy.to_dict`."""
    rule = data.get("rule") if isinstance(data, Mapping) else None
    if not isinstance(rule, str) or rule not in KINDS:
        raise InputError(f"The rule is of an unknown kind, {quoted(rule)}.")
    return built(KINDS[rule], KINDS[rule].fields_from(data), "The rule")

"""A scenario document of any released format, as the fields of the current one."""

from typing import Any

from metrics_core.errors import InputError
from metrics_core.scenario.limits import FLOORS
from metrics_core.scenario.valid import quoted

FORMAT = 3


def upgraded(document: dict[str, Any]) -> dict[str, Any]:
    """A document with no format is taken to be of the current one."""
    given = _without_nulls(document)
    version = given.pop("format", FORMAT)
    given.pop("reference", None)  # says which project an emailed proposal is for
    if version not in (1, 2, FORMAT) or isinstance(version, bool):
        raise InputError(
            f"The scenario has format {quoted(version)}, and this release reads formats 1 to "
            f"{FORMAT}. If a newer release saved it, upgrade Threshold Desk."
        )
    return given if version == FORMAT else _from_format_2(given)


def _from_format_2(given: dict[str, Any]) -> dict[str, Any]:
    """Format 1 is a subset of format 2."""
    # Their floors were not sure unless they said so. A floor that is added later is sure.
    if any(given.get(key) for key in FLOORS):
        given.setdefault("sure", False)
    elif given.get("sure") is False:
        del given["sure"]
    # A line's "spend": false meant the same as leaving it out.
    if isinstance(given.get("costs"), list):
        for line in given["costs"]:
            if isinstance(line, dict) and line.get("spend") is False:
                del line["spend"]
    return given


def _without_nulls(value: Any, depth: int = 3) -> Any:
    """A copy. In a scenario's file, null means that a field is not given."""
    if depth and isinstance(value, dict):
        return {k: _without_nulls(v, depth - 1) for k, v in value.items() if v is not None}
    if depth and isinstance(value, list | tuple):
        return [_without_nulls(entry, depth - 1) for entry in value]
    return value

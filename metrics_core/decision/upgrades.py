"""Records and motions of formats 1 and 2, brought to the present format as they are read."""

import hashlib
import json
from typing import Any

from metrics_core.errors import InputError
from metrics_core.policy import Score


def digest(record: dict[str, Any]) -> str:
    """A record's id. Store version 3 kept checks under this, for records that had no id."""
    return hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()


def upgraded(old: dict[str, Any]) -> dict[str, Any]:
    """Only what is missing is added, so every stored value stays as it was."""
    try:
        new: dict[str, Any] = old | {"rule": _rule(old), "baseline": _baseline(old), "warnings": []}
        if "proposals" in old:  # a record, and not only a motion's evidence
            new["id"] = digest(old | {"kind": "decision"})
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError("A part of it is missing, or holds the wrong kind of value.") from None
    return new


def _rule(old: dict[str, Any]) -> dict[str, Any]:
    """Format 1 kept the codes for no score among the file's options alone."""
    return old["rule"] | {"no_score": Score.codes_in(old["file"]["options"])}


def _baseline(old: dict[str, Any]) -> dict[str, str] | None:
    """The source was not written down, but follows from the scenario and the file's columns."""
    today, scenario = old.get("today"), old["scenario"]
    if today is None:
        return None
    if today["rule"] in ("column", "as_predicted"):
        return {"source": "file"}
    if scenario.get("threshold") is not None or scenario.get("today"):
        return {"source": "given"}
    is_assumed = today["threshold"] == 0.5 and not old["file"]["columns"].get("predicted")
    return {"source": "assumed" if is_assumed else "file"}

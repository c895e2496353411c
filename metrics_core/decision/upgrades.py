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
        new["file"] = _file(old)
        if "proposals" in old:  # a record, and not only a motion's evidence
            new["id"] = digest(old | {"kind": "decision"})
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError("A part of it is missing, or holds the wrong kind of value.") from None
    return new


def _rule(old: dict[str, Any]) -> dict[str, Any]:
    """Format 1 kept the codes for no score among the file's options alone."""
    return old["rule"] | {"no_score": Score.codes_in(old["file"]["options"])}


def _file(old: dict[str, Any]) -> dict[str, Any]:
    """The rule says how its own score was read. Rivals matter only for the rows that they lack."""
    file = old["file"]
    options = options_of(file["options"], file["columns"])
    if options.get("today_column"):  # any other label was taken for no action
        options["today_means"] = ["*=none"]
    scores, classes = options.get("score") or [], options.get("predicted") or []
    origin = old["rule"].get("origin") or {"column": (scores or classes)[0]}
    kinds = [(name, "score") for name in scores] + [(n, "class") for n in classes[len(scores) :]]
    outputs = [{"name": origin["column"], "kind": kinds[0][1], "origin": origin}]
    for name, kind in kinds[1:]:
        own = {"column": name, "positive_spellings": [file["positive"]] if kind == "class" else []}
        outputs.append({"name": name, "kind": kind, "origin": own})
    labels, today = [f"not {file['positive']}", file["positive"]], old.get("today")
    cut = today["threshold"] if scores and _baseline(old) == {"source": "file"} and today else None
    return file | {
        "options": options,
        "reading": {"outputs": outputs, "labels": labels, "cut": cut},
    }


def options_of(old: dict[str, Any], columns: dict[str, Any]) -> dict[str, Any]:
    """Of an old record or project. Typed counts had none, and an empty `where` chose no rows."""
    options = old or {"task": "binary", **columns}
    return {name: value for name, value in options.items() if name != "where" or value}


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

"""JSON documents into typed values. pydantic checks their shape; this words what it finds."""

import difflib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from metrics_core.errors import InputError
from metrics_core.notes import Message
from metrics_core.scenario.valid import quoted

T = TypeVar("T")
_WANTED = {
    "float": "a number, such as 3.5 or 0.25",
    "int": "a whole number",
    "finite": "a number that is finite",
    "string": "text",
    "bool": "true or false",
    **dict.fromkeys(("list", "tuple", "sequence", "is"), "a list in square brackets"),
    **dict.fromkeys(("dataclass", "dict", "model"), "an object in curly brackets"),
}


def read_up_to(path: str | Path, size: int) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def parse_json(content: str | bytes, what: str) -> Any:
    """JSON as editors save it. A repeated key is refused, as one of its values would be lost."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        for key, value in pairs:
            if key in entries:
                raise InputError(f"{what} gives {quoted(key)} twice. Remove one.")
            entries[key] = value
        return entries

    if isinstance(content, bytes):
        raw = content
        try:
            content = raw.decode(json.detect_encoding(raw))
        except UnicodeDecodeError:
            content = raw.decode("cp1252", "replace")
    try:
        return json.loads(content.removeprefix("\ufeff"), object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{what} is not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}. "
            "Correct it there."
        ) from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError(f"{what} is not JSON that can be read. Save it again.") from None


@cache
def _adapter(kind: Any) -> Any:
    from pydantic import TypeAdapter  # slow to import, and not needed without a document

    return TypeAdapter(kind)


def built(kind: type[T], data: object, what: str) -> T:
    """A dataclass, or any other type, from its JSON form."""
    from pydantic import ValidationError

    try:
        # Half a surrogate pair is valid in JSON, but cannot be printed or stored.
        text = json.dumps(data, ensure_ascii=False, default=float).encode("utf-8", "replace")
        return _adapter(cast(Any, kind)).validate_json(text)
    except ValidationError as error:
        faults = sorted(error.errors(), key=lambda fault: fault["type"] == "missing")
        raise InputError(_worded(faults[0], what, kind)) from None
    except (TypeError, ValueError, RecursionError):
        raise InputError(f"{what} is not JSON that can be read. Save it again.") from None


def _place(path: tuple[Any, ...], what: str) -> str:
    """From ("costs", 1, "each"): 'each' of entry 2 of 'costs'."""
    steps = [f"entry {step + 1}" if isinstance(step, int) else quoted(step) for step in path]
    return f"{what}'s {' of '.join(reversed(steps))}" if steps else what


def _field_names(schema: Any) -> Iterator[str]:
    for part in (schema, *schema.get("$defs", {}).values()):
        yield from part.get("properties", ())


def _worded(fault: Any, what: str, kind: Any) -> Message:
    path, code = fault["loc"], fault["type"]
    if isinstance(cause := fault.get("ctx", {}).get("error"), InputError):
        return cause.note.after(f"{_place(path, what)}: ") if path else cause.note
    if code == "missing":
        return f"{_place(path[:-1], what)} lacks the field {quoted(path[-1])}. Add it."
    if code in ("unexpected_keyword_argument", "extra_forbidden"):
        known = set(_field_names(_adapter(kind).json_schema())) - {path[-1]}
        close = difflib.get_close_matches(str(path[-1]), sorted(known), n=1)
        remedy = f"Did you mean '{close[0]}'?" if close else "Remove it."
        return f"{_place(path[:-1], what)} has an unknown field {quoted(path[-1])}. {remedy}"
    if wanted := _WANTED.get(code.partition("_")[0]):
        return f"{_place(path, what)} must be {wanted}, not {quoted(fault['input'])}."
    return f"{_place(path, what)} cannot be {quoted(fault['input'])}. {fault['msg']}."

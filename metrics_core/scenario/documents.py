"""JSON documents into typed values."""

import json
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import ValidationError

from metrics_core.errors import InputError
from metrics_core.scenario.valid import adapter, quoted, refusal

T = TypeVar("T")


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


def built(kind: type[T], data: object, what: str) -> T:
    """A dataclass, or any other type, from its JSON form."""
    try:
        # Half a surrogate pair is valid in JSON, but cannot be printed or stored.
        text = json.dumps(data, ensure_ascii=False, default=float).encode("utf-8", "replace")
        return adapter(cast(Any, kind)).validate_json(text)
    except ValidationError as error:
        raise refusal(error, what, kind) from None
    except (TypeError, ValueError, RecursionError):
        raise InputError(f"{what} is not JSON that can be read. Save it again.") from None

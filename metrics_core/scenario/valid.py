"""The field types that pydantic checks, and its errors worded for the people who caused them."""

import difflib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from functools import cache, wraps
from typing import Annotated, Any, TypeVar

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
)

from metrics_core.errors import InputError

T = TypeVar("T")
LARGEST = 1e15  # beyond this a float no longer holds whole numbers, let alone pennies
# A misspelt key is refused: ignoring it would drop a cost.
STRICT = {"extra": "forbid", "strict": True, "allow_inf_nan": False}
# For values that are also built in Python, where a list may stand for a tuple and a dict for a
# dataclass. Their numbers, texts and switches are strict one by one.
CONFIG = ConfigDict(extra="forbid", allow_inf_nan=False)

_WANTED = {
    "float": "a number, such as 3.5 or 0.25",
    "int": "a whole number",
    "finite": "a number that is finite",
    "string": "text",
    "bool": "true or false",
    **dict.fromkeys(("list", "tuple", "sequence", "is"), "a list in square brackets"),
    **dict.fromkeys(("dataclass", "dict", "model"), "an object in curly brackets"),
}
_BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}


def _printable(value: object) -> object:
    """Half a surrogate pair is valid in JSON, but cannot be printed or stored."""
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value


def distinct(names: Sequence[str]) -> tuple[str, ...]:
    for position, name in enumerate(names):
        if not name:
            raise InputError("A name is empty. Correct that.")
        if name in names[:position]:
            raise InputError(f"“{name}” is named twice. Correct that.")
    return tuple(names)


def trimmed(longest: int) -> StringConstraints:
    return StringConstraints(strict=True, strip_whitespace=True, max_length=longest)


PRINTABLE = BeforeValidator(_printable)
Number = Annotated[float, Field(strict=True, ge=-LARGEST, le=LARGEST)]
Switch = Annotated[bool, Field(strict=True)]
# A column's name or a class's label, which must match the file's and so is not trimmed.
Label = Annotated[str, StringConstraints(strict=True, max_length=1000), PRINTABLE]


def quoted(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


@cache
def adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def checked(kind: Any, value: object, what: str) -> Any:
    try:
        return adapter(kind).validate_python(value)
    except ValidationError as error:
        raise refusal(error, what, kind) from None


@cache
def _text_of(longest: int) -> Any:
    return Annotated[str, trimmed(longest), PRINTABLE]


def text(value: object, what: str, longest: int) -> str:
    return checked(_text_of(longest), value, what)


def refuses_as(what: str) -> Callable[[type[T]], type[T]]:
    """Makes a pydantic dataclass's constructor raise InputError, worded as for a file."""

    def decorate(kind: Any) -> Any:
        validate = kind.__init__
        positional = [entry.name for entry in fields(kind) if not entry.kw_only]

        @wraps(validate)
        def construct(self: Any, *values: Any, **named: Any) -> None:
            if len(values) > len(positional):
                raise TypeError(f"{kind.__name__} takes its other fields by keyword.")
            try:
                # By keyword, so that an error names the field and not its position.
                validate(self, **dict(zip(positional, values, strict=False)), **named)
            except ValidationError as error:
                raise refusal(error, what, kind) from None

        kind.__init__ = construct
        return kind

    return decorate


def refusal(error: ValidationError, what: str, kind: Any) -> InputError:
    """The first fault. A missing field comes last, as it is often only a misspelt one."""
    fault = min(error.errors(), key=lambda fault: fault["type"] == "missing")
    cause = fault.get("ctx", {}).get("error")
    if not isinstance(cause, InputError):
        return InputError(_worded(fault, what, kind))
    if fault["loc"]:
        return InputError(cause.note.after(f"{_place(fault['loc'], what)}: "))
    return cause


def _place(path: tuple[Any, ...], what: str) -> str:
    """From ("costs", 1, "each"): 'each' of entry 2 of 'costs'."""
    steps = [f"entry {step + 1}" if isinstance(step, int) else quoted(step) for step in path]
    return f"{what}'s {' of '.join(reversed(steps))}" if steps else what


def _field_names(schema: Any) -> Iterator[str]:
    for part in (schema, *schema.get("$defs", {}).values()):
        yield from part.get("properties", ())


def _worded(fault: Any, what: str, kind: Any) -> str:
    path, code, given = fault["loc"], fault["type"], fault["input"]
    place, context = _place(path, what), fault.get("ctx", {})
    if code == "missing":
        return f"{_place(path[:-1], what)} lacks the field {quoted(path[-1])}. Add it."
    if code in ("unexpected_keyword_argument", "extra_forbidden"):
        known = set(_field_names(adapter(kind).json_schema())) - {path[-1]}
        close = difflib.get_close_matches(str(path[-1]), sorted(known), n=1)
        remedy = f"Did you mean '{close[0]}'?" if close else "Remove it."
        return f"{_place(path[:-1], what)} has an unknown field {quoted(path[-1])}. {remedy}"
    if code == "string_too_long":
        return f"{place} has {len(given):,} characters. Shorten it to {context['max_length']:,}."
    if code == "literal_error":
        return f"{place} cannot be {quoted(given)}. Use {context['expected']}."
    for key in _BOUNDS.keys() & context.keys():
        bound = float(context[key])
        said = f"{place} must be {_BOUNDS[key]} {bound:,.16g}, not {quoted(given)}."
        if bound == 1 and key in ("le", "lt"):
            said += " Write a percentage as a share: 0.95 for 95%."
        return said
    if wanted := _WANTED.get(code.partition("_")[0]):
        return f"{place} must be {wanted}, not {quoted(given)}."
    return f"{place} cannot be {quoted(given)}. {fault['msg']}."

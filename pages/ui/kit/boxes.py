"""Boxes for numbers. They hold text, since Streamlit's own drop a comma and round the rest."""

import math
from html import escape
from typing import Any

import streamlit as st

from metrics_core.errors import InputError
from metrics_core.formats import plain
from metrics_core.typed import decimal_mark, for_box, read_as, typed_number
from pages.ui.kit import text


def mark() -> str:
    language = st.context.locale
    return decimal_mark(language if isinstance(language, str) else None)


def number_from(
    typed: str,
    label: str,
    *,
    unit: str = "",
    low: float = -math.inf,
    high: float = math.inf,
    whole: bool = False,
) -> float | None:
    """None for an empty box."""
    if not typed.strip():
        return None
    number = typed_number(typed, mark(), unit)
    if number is None:
        example = "25" if whole else for_box(0.25, mark())
        raise InputError(f"{label}: '{typed[:40]}' is not a number. Write it like {example}.")
    other = typed_number(typed, "," if mark() == "." else ".", unit)
    # Three decimals that end in a zero, or in a box for whole numbers, may well be thousands.
    is_suspect = whole or round(number, 2) == number
    if other is not None and number < other <= high and is_suspect:
        raise InputError(
            f"{label}: '{typed[:40]}' can be read in two ways. Type {for_box(number, mark())} or "
            f"{for_box(other, mark())}."
        )
    said = f"{label}: '{typed[:40]}'. {read_as(number, mark(), unit)}"
    if whole and not number.is_integer():
        raise InputError(f"{said} It must be a whole number.")
    if not low <= number <= high:
        bound = f"at least {plain(low)}" if number < low else f"at most {plain(high)}"
        raise InputError(f"{said} It must be {bound}.")
    return int(number) if whole else number


def read(label: str, key: str, **checks: Any) -> float | None:
    """What a `typed_box` holds now. A button's callback gets what is on screen, Enter or not."""
    return number_from(st.session_state.get(key, ""), label, **checks)


def echoing_box(label: str, key: str, said: str, width: Any = "stretch", **options: Any) -> None:
    # What was understood lies in the gap below, so that its coming moves no button.
    with st.container(gap=None, width=width):
        st.text_input(text.literal(label), key=key, **options)
        st.html(f'<p class="td-read" role="status">{escape(said)}</p>')


def typed_box(label: str, key: str, unit: str = "", **options: Any) -> None:
    """For a form, or before a button. It keeps whatever was typed, right or wrong."""
    typed = st.session_state.get(key, "")
    number = typed_number(typed, mark(), unit)
    said = "That is not a number." if number is None else read_as(number, mark(), unit)
    echoing_box(label, key, said if typed.strip() else "", **options)

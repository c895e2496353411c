"""A worksheet on which text is always text, and every formula carries its value."""

import math
import re
from typing import Any

from metrics_core.formats import printable
from metrics_core.glossary import Glossary

STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "title": {"bold": True, "font_size": 15, "text_wrap": True},
    "heading": {"bold": True, "font_size": 12},
    "quiet": {"font_color": "#505A66"},
    "wrap": {"text_wrap": True},
    "head": {"bold": True, "bottom": 1, "bg_color": "#E8EDF3", "text_wrap": True},
    "total": {"bold": True, "top": 1},
    "inset": {"indent": 1},
    "right": {"align": "right"},
    "input": {
        "font_color": "#0B4FA8",
        "bg_color": "#FFF8DC",
        "border": 1,
        "border_color": "#CCCCCC",
    },
    "whole": {"num_format": "#,##0", "align": "right"},
    "fraction": {"num_format": "#,##0.0", "align": "right"},
    "money": {"num_format": "#,##0.00", "align": "right"},
    "price": {"num_format": "#,##0.00######", "align": "right"},
    "share": {"num_format": "0.0###%", "align": "right"},
    "rate": {"num_format": "0.0%", "align": "right"},
    "ratio": {"num_format": "0.000", "align": "right"},
    "fine": {"num_format": "0.000000", "align": "right"},
    "threshold": {"num_format": "0.0##############", "align": "right"},
}
A_NUMBER: dict[str, Any] = {
    "validate": "decimal",
    "criteria": "between",
    "minimum": -1e15,
    "maximum": 1e15,
    "error_message": "Type a number, with no unit.",
}


def letter(position: int) -> str:
    """A column's name: A for 0, and AA for 26."""
    from xlsxwriter.utility import xl_col_to_name

    return str(xl_col_to_name(position))


class Sheet:
    """Cells are addressed like "B4". A style is one or more names from STYLES."""

    def __init__(self, book: Any, name: str, say: Glossary) -> None:
        self.book, self.name, self.say = book, name, say
        self.page = book.add_worksheet(name)
        self.page.set_paper(9)
        self.page.fit_to_pages(1, 0)
        self._formats: dict[str, Any] = {}

    def style(self, names: str) -> Any:
        if names not in self._formats:
            merged = {key: value for name in names.split() for key, value in STYLES[name].items()}
            self._formats[names] = self.book.add_format({"valign": "top", **merged})
        return self._formats[names]

    def put(self, cell: str, value: str | float | None, style: str = "plain") -> None:
        if value is None or value == "":
            self.page.write_blank(cell, None, self.style(style))
        elif not isinstance(value, str):
            self.page.write_number(cell, value, self.style(style))
        else:
            # XlsxWriter takes a string of the form <r>...</r> to be ready-made XML.
            text = printable(self.say(value)) + (" " if value.endswith("</r>") else "")
            self.page.write_string(cell, text, self.style(style))

    def formula(self, cell: str, formula: str, value: str | float, style: str = "plain") -> None:
        said = re.sub('"[^"]*"', lambda text: self.say(text[0]), formula)
        self.page.write_formula(cell, f"={said}", self.style(style), self.say(value))

    def paragraph(self, row: int, last: str, text: str, style: str = "wrap") -> None:
        """Text across columns A to `last`. Merged cells do not grow to fit, so the row is sized."""
        self.page.merge_range(f"A{row}:{last}{row}", "", self.style(style))
        self.put(f"A{row}", text, style)
        self.page.set_row(row - 1, 15 * max(1, math.ceil(len(text) / 88)) + 3)

    def call(self, name: str, cells: str) -> None:
        """Name some cells, such as "$B$4", so that formulas read as sentences."""
        self.book.define_name(name, f"={self.name}!{cells}")

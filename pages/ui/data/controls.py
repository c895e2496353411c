"""The controls that show how a table was read, and correct it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from metrics_core.ingest import LISTED, Table, column_choices
from metrics_core.ingest.cells.text import as_text
from metrics_core.options import COLUMN, OPTIONS, SECOND_FILES
from metrics_core.predictions import Predictions
from pages.ui.data import loading, sources
from pages.ui.kit import text, widgets
from pages.ui.kit.options import CHOICES, LABELS

_ELSEWHERE = (
    *("actual", "task", "score", "predicted", "positive", "amount", "lower_is_positive", "where"),
    *("sheet", "reverse", "date", "group", "correct", "confidence", *SECOND_FILES),
)
_SCORE_HINTS = {
    "binary": "Name more than one to compare models.",
    "automate": "The model's confidence in its answer, or a probability for each class.",
}
_NEEDS = {
    "today_flagged": "today_column",
    "today_means": "today_column",
    "predicted_positive": "predicted",
    "labels_id": "id",
    "unlisted": "labels",
    "wrong_is": "graded",
}


@dataclass(frozen=True)
class Controls:
    table: Table
    given: Mapping[str, Any]  # what the user chose
    predictions: Predictions | None = None  # None while the table cannot be read

    @property
    def shown(self) -> dict[str, Any]:
        return {**self.given, **(self.predictions.options if self.predictions else {})}

    @property
    def columns(self) -> list[str]:
        seconds = (self.given.get(name) for name in SECOND_FILES)
        tables = [second for second in seconds if isinstance(second, Table)]
        return column_choices(self.table, tables, self.shown.get("id"))

    def main(self) -> None:
        task = self.shown.get("task")
        if len(self.table.sheets) > 1:
            self._one("sheet", self.table.sheets, self.table.sheet)
        left, right = st.columns(2)
        with left:
            self._one("actual", [*self.columns, *([LISTED] if "labels" in self.given else [])])
        with right:
            self._one("task", list(CHOICES["task"]))
        if task != "regression":
            self._several("score", _SCORE_HINTS.get(task or "", ""))
        self._several("predicted", "A predicted number, or a predicted class.")
        self._several("where", "Such as split=test. Choose one, or type it.", self._filters())
        left, right = st.columns(2)
        with left:
            self._one("date", self.columns, empty="None", cleared="")
        with right:
            self._one("group", self.columns, empty="None", cleared="")
        if task == "automate":
            self._one("amount", self.columns, empty="None", cleared="")
            st.toggle(LABELS["graded"], **self._bound("graded", "graded" in self.shown, False))
        if task in ("binary", None):
            left, right = st.columns(2)
            with left:
                self._one("positive", self._classes())
            with right:
                self._one("amount", self.columns, empty="None", cleared="")
            st.toggle(
                LABELS["lower_is_positive"],
                help="As with a credit score, where a low number is the bad sign.",
                **self._bound(
                    "lower_is_positive", bool(self.shown.get("lower_is_positive")), False
                ),
            )

    def more(self) -> None:
        """Every option that has no place above, and an answer once it can matter."""
        names = [n for n, option in OPTIONS.items() if option.help and n not in _ELSEWHERE]
        names = [name for name in names if _NEEDS.get(name, "") in ("", *self.shown)]
        if self.shown.get("task") == "automate":
            names = [name for name in names if name != "predicted_positive"]
        with widgets.fold("Counts, weights, segments and other ways to read it"):
            each = -(-len(names) // 3)
            for start, column in zip(range(0, len(names), each), st.columns(3), strict=False):
                with column:
                    for name in names[start : start + each]:
                        self._control(name)

    def _control(self, name: str) -> None:
        option = OPTIONS[name]
        choices = self.columns if option.takes == COLUMN else self._suggestions(name)
        if not (option.takes or option.choices):
            st.toggle(LABELS[name], **self._bound(name, bool(self.shown.get(name)), False))
        elif option.several:
            self._several(name, "Choose or type them." if option.takes != COLUMN else "", choices)
        else:
            self._one(name, choices, empty="None" if option.takes == COLUMN else "Detect or ask")

    def _suggestions(self, name: str) -> Sequence[str]:
        second = self.given.get("labels") or self.given.get("rival")
        match name:
            case "leave_out":
                return self._classes()
            case "wrong_is":
                return self._labels_in(self.shown.get("actual", ""))
            case "no_score":
                return ["-1", "9999"]
            case "labels_id":
                return second.columns if isinstance(second, Table) else ()
            case "today_flagged":
                return self._labels_in(self.shown["today_column"])
            case "predicted_positive":
                return self._labels_in(next(iter(self.shown["predicted"]), ""))
        return list(CHOICES.get(name, ()))

    def _labels_in(self, name: str) -> Sequence[str]:
        return self.table.profile(name).labels.names[:1000] if name in self.table.columns else ()

    def _filters(self) -> list[str]:
        """Each value of the columns that have few. Any other can be typed."""
        seen = (
            self.table.profile(n) for n in self.table.columns[:60] if n != self.shown.get("actual")
        )
        few = (column for column in seen if 1 < column.variety <= min(30, len(column.cells) / 2))
        return [
            f"{c.name}={value}"
            for c in few
            for value in sorted(as_text(c.cells).unique().to_pylist())
            if len(value) < 100
        ]

    def second_files(self, *, needed: bool = False) -> None:
        expanded = needed or any(self.given.get(option) for option in SECOND_FILES)
        with widgets.fold("Add outcomes or a rival model from a second file", expanded=expanded):
            text.say("Its rows are matched on an id column that both files have.", quiet=True)
            for column, option in zip(st.columns(2), SECOND_FILES, strict=True):
                with column:
                    self._second_file(option)

    def _second_file(self, option: str) -> None:
        sources.uploader(LABELS[option], option, lambda file: loading.change(option, file))
        if second := self.given.get(option):
            label = text.literal(f"Remove {getattr(second, 'name', 'it')}")
            st.button(label, key=f"data-no-{option}", on_click=loading.change, args=(option, None))

    def _classes(self) -> list[str]:
        """The actual column's labels, which for one class against the rest are more than two."""
        seen = self._labels_in(self.shown.get("actual", ""))
        if self.predictions and self.predictions.labels and not self.predictions.automates:
            labels = self.predictions.labels
            if len(seen) <= 2 or len(labels) > 2 or labels[0] in seen:
                return list(labels)
        return list(seen)

    def _bound(self, option: str, value: Any, cleared: Any) -> dict[str, Any]:
        def apply(chosen: Any) -> None:
            loading.change(option, chosen or cleared)

        return widgets.bound(f"data-option-{option}", value, apply)

    def _one(
        self,
        option: str,
        choices: Sequence[str],
        value: str | None = None,
        *,
        empty: str = "",
        cleared: str | None = None,
    ) -> None:
        value = value or self.shown.get(option) or None
        names = CHOICES.get(option, {})
        st.selectbox(
            LABELS[option],
            list(dict.fromkeys([*choices, *([value] if value else [])])),
            index=None,
            format_func=lambda choice: names.get(choice, choice),
            placeholder=empty or "Detect",
            accept_new_options=option in ("class_order", "encoding"),
            **self._bound(option, value, cleared),
        )

    def _several(self, option: str, hint: str = "", choices: Sequence[str] | None = None) -> None:
        value = self.shown.get(option) or []
        value = [one for one in ([value] if isinstance(value, str) else value) if one]
        # Clearing rows that the reader chose means all of them. Clearing one's own asks again.
        cleared: list[str] | None = None if option == "where" and "where" in self.given else []
        st.multiselect(
            LABELS[option],
            list(dict.fromkeys([*(self.columns if choices is None else choices), *value])),
            placeholder="All the rows"
            if option == "where"
            else "None"
            if self.predictions or option not in ("score", "predicted")
            else "Detect",
            help=hint or None,
            wrap=True,
            select_all=False,
            accept_new_options=OPTIONS[option].takes != COLUMN,
            **self._bound(option, value, cleared),
        )

"""The controls that show how a table was read, and correct it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from metrics_core.ingest import Table, column_choices
from metrics_core.ingest.unlisted import LISTED
from metrics_core.predictions import Predictions
from pages.ui import text, widgets
from pages.ui.data import loading, sources
from pages.ui.options import CHOICES, LABELS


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
        seconds = (self.given.get(name) for name in loading.SECOND_FILES)
        tables = [second for second in seconds if isinstance(second, Table)]
        return column_choices(self.table, tables, self.shown.get("id"))

    def main(self) -> None:
        task = self.shown.get("task")
        if len(self.table.sheets) > 1:
            self._one("sheet", self.table.sheets, self.table.sheet)
        left, right = st.columns(2)
        with left:
            self._one("actual", [*self.columns, *[LISTED] * ("labels" in self.given)])
        with right:
            self._one("task", list(CHOICES["task"]))
        if task != "regression":
            self._several("score", "Name more than one to compare models." * (task == "binary"))
        self._several("predicted", "A predicted number, or a predicted class.")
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
        with widgets.fold("Counts, weights, segments and other ways to read it"):
            first, second, third = st.columns(3)
            with first:
                for option in ("count", "weight", "id"):
                    self._one(option, self.columns, empty="None")
                self._several("leave_out", choices=self._classes())
                self._several("no_score", "Type a number, such as -1 or 9999.", ["-1", "9999"])
            with second:
                self._several("segment")
                self._one("date", self.columns, empty="None")
                self._one("date_order", list(CHOICES["date_order"]), empty="Detect")
                self._one("encoding", list(CHOICES["encoding"]), empty="Detect")
            with third:
                for option in ("score_is", "decimal"):
                    self._one(option, list(CHOICES[option]), empty="Detect")
                for option in ("missing_amount", "unreadable", "blank_outcome"):
                    self._one(option, list(CHOICES[option]), empty="Ask me")
                if "predicted_positive" in self.given:
                    self._one("predicted_positive", [], empty="Ask me")
                if "labels" in self.given:
                    self._one("unlisted", list(CHOICES["unlisted"]), empty="Ask me")
                if "class_order" in self.given:
                    self._one("class_order", [], empty="Ask me")

    def second_files(self, *, needed: bool = False) -> None:
        expanded = needed or any(self.given.get(option) for option in loading.SECOND_FILES)
        with widgets.fold("Add outcomes or a rival model from a second file", expanded=expanded):
            text.say("Its rows are matched on an id column that both files have.", quiet=True)
            for column, option in zip(st.columns(2), loading.SECOND_FILES, strict=True):
                with column:
                    self._second_file(option)

    def _second_file(self, option: str) -> None:
        sources.uploader(LABELS[option], option, lambda file: loading.change(option, file))
        if second := self.given.get(option):
            label = text.literal(f"Remove {getattr(second, 'name', 'it')}")
            st.button(label, key=f"data-no-{option}", on_click=loading.change, args=(option, None))

    def _classes(self) -> list[str]:
        """The actual column's labels, which for one class against the rest are more than two."""
        actual = self.shown.get("actual")
        seen = self.table.profile(actual).labels.names if actual in self.table.columns else ()
        if self.predictions and self.predictions.labels:
            labels = self.predictions.labels
            if len(seen) <= 2 or len(labels) > 2 or not labels[0].startswith("not "):
                return list(labels)
        return list(seen[:1000])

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
            **self._bound(option, value, cleared),
        )

    def _several(self, option: str, hint: str = "", choices: Sequence[str] | None = None) -> None:
        value = self.shown.get(option) or []
        value = [value] if isinstance(value, str) else list(value)
        st.multiselect(
            LABELS[option],
            list(dict.fromkeys([*(self.columns if choices is None else choices), *value])),
            placeholder="None"
            if self.predictions or option not in ("score", "predicted")
            else "Detect",
            help=hint or None,
            wrap=True,
            select_all=False,
            accept_new_options=option == "no_score",
            **self._bound(option, value, []),
        )

"""A query on one of the operator's connections. No URL is ever taken from the browser."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from metrics_core.errors import InputError
from metrics_core.ingest import Table
from metrics_core.ingest.files.reader import Progress
from metrics_core.predictions import Predictions
from metrics_core.warehouse.connections import configured
from metrics_core.warehouse.database import open_query
from metrics_core.warehouse.tables import REDUCE_ABOVE
from pages.ui.kit import text, widgets
from pages.ui.server import gate
from pages.ui.session import state


@dataclass(frozen=True)
class Query:
    name: str  # of the connection
    sql: str
    reduce: bool

    def opened(self, progress: Progress) -> Table:
        if self.name not in configured():
            raise InputError("That connection is no longer configured on this server.")
        return open_query(self.sql, self.name, reduce=self.reduce or None, progress=progress)


def form(take: Callable[[Query], None]) -> None:
    """It starts from the loaded query, so that a project's can be run again on later rows."""
    work, names = state.current(), configured()
    last = work.predictions.query if work else {}
    typed: Query | None = st.session_state.get("data-query")
    name, sql = (typed.name, typed.sql) if typed else (last.get("connection"), last.get("sql", ""))
    key = f"data-query-{work.key if work else ''}"

    def submit() -> None:
        gate.claim()
        given = (st.session_state[f"{key}-{part}"] for part in ("name", "sql", "reduce"))
        query = st.session_state["data-query"] = Query(*given)
        take(query)

    with st.form(key, border=False, enter_to_submit=False):
        chosen = names.index(name) if name in names else 0
        st.selectbox("Connection", names, chosen, key=f"{key}-name")
        example = "SELECT actual, score, amount, created_at FROM predictions"
        st.text_area(
            "Query, with one row for each case", sql, key=f"{key}-sql", placeholder=example
        )
        st.checkbox(
            "Total the rows in the database",
            key=f"{key}-reduce",
            help=f"Above {REDUCE_ABOVE:,} rows this is done without asking.",
        )
        st.form_submit_button("Run the query", on_click=widgets.attempt, args=(submit,))


def forget_typed() -> None:
    """What was typed is kept only until it has loaded, so that a refusal does not lose it."""
    st.session_state.pop("data-query", None)


def show_remembered(predictions: Predictions) -> None:
    if not (query := predictions.query):
        return
    with widgets.fold("The query"):
        st.code(query["sql"], "sql", wrap_lines=True)
        again = "To run it again, open “Load something else”."
        if query["connection"] not in configured():
            again = "That is not one of this server's connections, so it cannot be run from here."
        text.say(f"It was run on {query['connection']}. {again}", quiet=True)

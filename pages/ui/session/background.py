"""Slow parts of a report, computed without holding up the page."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

import streamlit as st

from metrics_core.errors import InputError
from metrics_core.evaluation import Report
from metrics_core.store import Store, StoreError
from metrics_core.store.errors import Unreachable

T = TypeVar("T")

_QUICK_ROWS = 50_000
_RETRY_SECONDS = 3
_WORKER = ThreadPoolExecutor(1, "estimates")


def later(name: str, report: Report, compute: Callable[[], T]) -> T | None:
    """The result, or None for now: `watch` reruns the page when it is ready."""
    if report.predictions.rows <= _QUICK_ROWS:
        return compute()
    jobs: dict[str, tuple[Report, Future]] = st.session_state.setdefault("jobs", {})

    def unless_superseded() -> T | None:
        time.sleep(0.7)  # let the page settle, and let someone who is still adjusting go on
        return compute() if jobs.get(name, (None,))[0] is report else None

    if name not in jobs or jobs[name][0] is not report:
        if name in jobs:
            jobs[name][1].cancel()
        jobs[name] = (report, _WORKER.submit(unless_superseded))
    future = jobs[name][1]
    if future.done():
        return future.result()
    st.session_state.setdefault("awaited", []).append(future)
    return None


def watch() -> None:
    if awaited := st.session_state.pop("awaited", None):

        @st.fragment(run_every=0.4)
        def poll() -> None:
            if any(future.done() for future in awaited):
                st.rerun()

        poll()


def retry_after(error: InputError) -> None:
    """If the database is down, run the page again once it answers."""
    if not isinstance(error, Unreachable):
        return
    since = time.monotonic()

    @st.fragment(run_every=_RETRY_SECONDS)
    def poll() -> None:
        if time.monotonic() - since < _RETRY_SECONDS / 2:  # this is the run that failed
            return
        with suppress(StoreError):
            Store().is_empty()
            st.rerun()

    poll()

"""Slow parts of a report, computed without holding up the page."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import streamlit as st

from metrics_core.evaluation import Report

T = TypeVar("T")

_QUICK_ROWS = 50_000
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

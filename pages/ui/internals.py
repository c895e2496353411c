"""Every use of Streamlit's private parts, any of which a new release may remove.

If what a function needs has gone, it gives a safe answer instead, and at worst memory is wasted.
"""

import logging
from collections.abc import Callable
from functools import cache, wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import streamlit as st

if TYPE_CHECKING:
    from streamlit.delta_generator import DeltaGenerator

    Container = DeltaGenerator
else:
    Container = Any

P = ParamSpec("P")
T = TypeVar("T")


@cache
def _warn_once(name: str) -> None:
    message = "%s does not work with Streamlit %s, so the app may use more memory."
    logging.getLogger(__name__).warning(message, name, st.__version__)


def _optional(fallback: T) -> Callable[[Callable[P, T]], Callable[P, T]]:
    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        @wraps(function)
        def guarded(*arguments: P.args, **keywords: P.kwargs) -> T:
            try:
                return function(*arguments, **keywords)
            except Exception:  # a private part can change in any way
                _warn_once(function.__name__)
                return fallback

        return guarded

    return decorate


def _run_context() -> Any:
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx()


def _runtime() -> Any:
    return st.runtime.get_instance()


@_optional(None)
def free_upload(file: Any) -> None:
    """Streamlit would otherwise keep its copy of an upload until the visitor leaves."""
    context = _run_context()
    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


@_optional(None)
def forget_old_callbacks() -> None:
    """Streamlit keeps the callback of every widget a tab has had, and callbacks hold reports."""
    state = _run_context().session_state._state
    known = state._new_widget_state.widget_metadata
    for gone in [widget for widget in list(known) if widget not in state]:
        known.pop(gone, None)


@_optional("")
def session_id() -> str:
    return _run_context().session_id


@_optional(False)
def is_connected(session: str) -> bool:
    """If unknown, a tab counts as closed, so that the work kept for reloads stays bounded."""
    return bool(_runtime().is_active_session(session))


@_optional(False)
def is_app_test() -> bool:
    """Whether Streamlit's AppTest is running the app, with no server and no browser."""
    from streamlit import config  # AppTest patches this, and not st.get_option

    return bool(config.get_option("global.appTest"))

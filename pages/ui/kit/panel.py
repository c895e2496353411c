"""Controls that answer in the browser, as Streamlit components."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from metrics_core.present.panel import SCRIPT, STYLE
from pages.ui.kit import widgets

# Streamlit calls this again with each rerun's data, and the panel is made only the first time.
_MOUNTING = """
export default function ({ data, parentElement, setStateValue }) {
  parentElement.send = (edits) => setStateValue("edits", { ...edits, at: Date.now() });
  parentElement.panel ??= MOUNT(parentElement, (edits) => parentElement.send(edits));
  parentElement.panel.update(data.panel);
}
"""


def latest_edits(key: str) -> Any:
    """What the panel last sent, whether or not its own callback has run yet."""
    return st.session_state.get(key, {}).get("edits")


def live_panel(
    key: str,
    data: dict[str, Any],
    apply: Callable[[Any], object],
    script: str = SCRIPT,
    mount: str = "mountPanel",
    style: str = "",
) -> None:
    """`apply` gets what the controls hold, each time that one is released.

    `script` defines `mount(root, onChange)`, which returns an object with `update(data)`.
    """
    source = script + _MOUNTING.replace("MOUNT", mount)
    st.components.v2.component(mount, js=source, css=STYLE + style)(
        key=key,
        data={"panel": data},  # Streamlit spends time on each top-level key
        on_edits_change=lambda: widgets.attempt(apply, latest_edits(key)),
    )

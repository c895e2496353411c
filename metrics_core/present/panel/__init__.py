"""The live cost panel: one script for the Costs page, the stakeholder's page and the offline file.

The script only multiplies the counts that it is given by the sliders' values. Its parts are plain
JavaScript files, joined in order, with no build step. They define `mountPanel(root, onChange)`.
"""

from importlib.resources import files

from metrics_core.present.panel.data import panel_data, with_edits
from metrics_core.present.panel.starts import starts_data, with_start

__all__ = [
    "SAVING",
    "SCRIPT",
    "STYLE",
    "joined",
    "panel_data",
    "starts_data",
    "with_edits",
    "with_start",
]


def joined(parts: str, kind: str = "js") -> str:
    return "\n".join((files(__name__) / f"{p}.{kind}").read_text("utf-8") for p in parts.split())


SCRIPT = joined(
    "formats ledger sentences answer dom boxes history saving markers chart results figures "
    "editor lines limits actions basis start panel"
)
SAVING = joined("dom saving")  # for a page with charts and no panel
STYLE = joined("panel saving", "css")

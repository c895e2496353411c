"""The live cost panel: one script for the Costs page, the stakeholder's page and the offline file.

The script only multiplies the counts that it is given by the sliders' values. Its parts are plain
JavaScript files, joined in order, with no build step. They define `mountPanel(root, onChange)`.
"""

from importlib.resources import files

from metrics_core.present.panel.data import panel_data, with_edits

__all__ = ["SCRIPT", "STYLE", "panel_data", "with_edits"]

_PARTS = ("formats", "answer", "dom", "markers", "chart", "lines", "limits", "panel")
SCRIPT = "\n".join((files(__name__) / f"{part}.js").read_text("utf-8") for part in _PARTS)
STYLE = (files(__name__) / "panel.css").read_text("utf-8")

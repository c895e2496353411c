"""Precision-recall and ROC curves side by side, for several models or classes."""

from collections.abc import Sequence

import streamlit as st

from metrics_core.analysis.ranking.overlays import Overlay
from metrics_core.present.figures import overlays
from pages.ui.kit import text, widgets


def show(curves: Sequence[Overlay]) -> None:
    charts = (
        (overlays.precision_recall, "Precision and recall", "Higher is better."),
        (overlays.roc, "ROC", "Nearer the top left is better."),
    )
    for column, (draw, title, hint) in zip(st.columns(2, gap="medium"), charts, strict=True):
        with column:
            text.heading(title, f"{hint} Each name has its area beside it.")
            widgets.chart(draw(curves), title)

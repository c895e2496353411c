"""Plotly figures. A figure draws what it is given and computes nothing."""

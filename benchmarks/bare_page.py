"""The baseline for a settled page: a slider and three Plotly charts, and nothing else."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

st.title("Bare page")
power = st.slider("Threshold in view", 1, 200, 100) / 100
x = np.linspace(0, 1, 1000)
for chart in range(3):
    st.plotly_chart(go.Figure(go.Scatter(x=x, y=x ** (power + chart))), key=f"chart-{chart}")

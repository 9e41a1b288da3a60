"""Plotly figures and image tiles."""

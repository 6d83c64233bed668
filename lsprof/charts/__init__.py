"""Plotly figures from result tables, for notebooks, reports and the dashboard alike."""

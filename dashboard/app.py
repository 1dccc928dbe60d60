"""The script that Streamlit runs for every click."""

from cbir_dashboard.frame import draw

draw()

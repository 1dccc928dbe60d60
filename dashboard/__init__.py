"""The Streamlit dashboard, installed as ``cbir_dashboard``."""

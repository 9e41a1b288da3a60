"""All that imports Streamlit."""

"""The app's parts. Only this package, `app.py` and `pages/` import Streamlit."""

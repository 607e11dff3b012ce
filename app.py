"""The app's entry: `streamlit run app.py`, or `seb-gcn app`."""

import streamlit as st

from seb_gcn.ui import session
from seb_gcn.ui.canvas import add_style
from seb_gcn.ui.job_status import revive_jobs
from seb_gcn.ui.launch import ASSETS
from seb_gcn.ui.sidebar import show_sidebar
from seb_gcn.ui.wording import say, showing_errors

st.set_page_config("SEB-GCN", str(ASSETS / "icon.svg"), layout="wide")
st.logo(str(ASSETS / "logo.svg"), size="large", icon_image=str(ASSETS / "icon.svg"))
pages = [
    st.Page("pages/classify.py", title=say("Classify", "单篇分类"), icon=":material/article:"),
    st.Page("pages/bulk.py", title=say("Bulk", "批量标注"), icon=":material/table_rows:"),
    st.Page("pages/train.py", title=say("Train", "训练"), icon=":material/model_training:"),
    st.Page("pages/evaluate.py", title=say("Evaluate", "评测"), icon=":material/fact_check:"),
    st.Page("pages/compare.py", title=say("Compare", "对比"), icon=":material/leaderboard:"),
]
page = st.navigation(pages, position="top")
add_style()
session.workspace()
revive_jobs()
with st.sidebar:
    show_sidebar()
st.session_state.through_app = True
with showing_errors():
    page.run()

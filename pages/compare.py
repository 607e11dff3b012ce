"""Set SEB-GCN beside its rivals: in our experiments, or on the visitor's own rows."""

import streamlit as st

from seb_gcn.ui.comparisons import show_new_comparison, show_own_comparisons
from seb_gcn.ui.results import show_our_results
from seb_gcn.ui.session import enter_through_app
from seb_gcn.ui.wording import say, showing_errors

enter_through_app()
st.title(say("Which method is best?", "哪种方法最好？"), anchor=False)
st.caption(
    say(
        "Give labelled rows, and each method that you choose is trained and scored on one split.",
        "上传带标签的数据，所选的各个方法将在同一划分上训练并评测。",
    )
)
with st.container(), showing_errors():
    show_new_comparison()
with st.container(), showing_errors():
    show_own_comparisons()
st.header(say("On public corpora", "公开语料上的结果"), anchor=False)
show_our_results()

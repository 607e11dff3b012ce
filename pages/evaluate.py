"""Score the sidebar's model on labelled texts."""

import streamlit as st

from seb_gcn.ui import session
from seb_gcn.ui.labelled import choose_labelled
from seb_gcn.ui.scores import show_evaluation
from seb_gcn.ui.wording import say

session.enter_through_app()
st.title(say("How good is this model on your texts?", "模型在你的数据上表现如何？"), anchor=False)
if given := choose_labelled("evaluate", with_jobs=False):
    show_evaluation(given)

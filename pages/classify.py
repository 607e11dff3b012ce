"""Classify one text, and show why."""

import streamlit as st

from seb_gcn.ui.answer import explain_text, show_article, show_input, show_verdict
from seb_gcn.ui.evidence import show_neighbours, show_parses
from seb_gcn.ui.session import enter_through_app
from seb_gcn.ui.wording import say

enter_through_app()
st.title(say("What is this story about?", "这条新闻讲什么？"), anchor=False)
show_input()
if "text" in st.session_state:
    answer, full = explain_text(st.session_state.text)
    verdict, article = st.columns([2, 3], border=True)
    with verdict:
        show_verdict(answer, full)
    with article:
        show_article(answer)
    show_parses(answer)
    show_neighbours(answer)

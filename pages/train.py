"""Train a model on the visitor's own labels, in the background."""

import streamlit as st

from seb_gcn.ui.new_model import show_new_model
from seb_gcn.ui.own_models import show_own_models
from seb_gcn.ui.session import enter_through_app
from seb_gcn.ui.wording import say, showing_errors

enter_through_app()
st.title(say("Train on your own labels", "用自己的标签训练"), anchor=False)
with st.container(), showing_errors():
    show_new_model()
show_own_models()

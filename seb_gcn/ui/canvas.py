"""Put our own HTML and SVG on the page. Whoever builds it escapes the user's text."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

_SCRIPT = """
export default ({data, parentElement, setTriggerValue}) => {
  const canvas = parentElement.querySelector("div");
  const scrolled = canvas.firstElementChild?.scrollTop ?? 0;
  canvas.innerHTML = data.html;
  canvas.firstElementChild.scrollTop = scrolled;
  canvas.onclick = ({target: {dataset}}) => dataset.pick && setTriggerValue("pick", dataset.pick);
};
"""


def add_style() -> None:
    st.html(Path(__file__).with_name("style.css"))


def show_canvas(html: str, key: str, on_pick: Callable[[], None] | None = None) -> None:
    """Unlike `st.html`, this keeps SVG, and reports a click on anything with a `data-pick`."""
    canvas = st.components.v2.component(
        "canvas", html="<div></div>", js=_SCRIPT, isolate_styles=False
    )
    canvas(data={"html": html}, key=key, on_pick_change=on_pick or (lambda: None))

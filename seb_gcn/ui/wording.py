"""Speak the visitor's language, and show their own text as text."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from html import escape
from typing import Literal

import streamlit as st

from seb_gcn.errors import SebGcnError, explain_failure

LANGUAGES = {"zh": "中文", "en": "English"}


def language() -> str:
    """The switch's setting; before it is touched, the address's, and then the browser's."""
    if "language" not in st.session_state:
        browser = "zh" if (st.context.locale or "").lower().startswith("zh") else "en"
        asked = st.query_params.get("lang")
        st.session_state.language = asked if asked in LANGUAGES else browser
    return str(st.session_state.language)


def say(en: str, zh: str) -> str:
    return zh if language() == "zh" else en


def topic_name(label: str, english: Mapping[str, str]) -> str:
    return say(f"{english[label]} {label}", label) if label in english else label


def notice(text: str, kind: Literal["info", "warning"] = "warning") -> None:
    """Like `st.warning`, but a file or column name in the text is never read as Markdown."""
    st.html(f'<div class="seb-notice seb-{kind}" role="status">{escape(text)}</div>')


@contextmanager
def showing_errors() -> Iterator[None]:
    try:
        yield
    except (SebGcnError, OSError) as error:
        notice(say(*explain_failure(error)))

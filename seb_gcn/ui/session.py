"""What a visit holds: the model, the parts that are off, and the visitor's workspace."""

import os
import runpy
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import streamlit as st

import seb_gcn
from seb_gcn.catalogue import DEFAULT_MODEL, bundled_models
from seb_gcn.jobs.training import TrainingJob
from seb_gcn.jobs.workspace import Workspace, valid_key
from seb_gcn.methods.listing import SEB_GCN
from seb_gcn.parts import EVERYTHING, PARTS, parts_on
from seb_gcn.ui.launch import SITE

if TYPE_CHECKING:
    from seb_gcn.classifier import Classifier

_THIS_MACHINE = ("127.0.0.1", "localhost", "::1")
_PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip")


def enter_through_app() -> None:
    """Streamlit skips `app.py` when a new server's first visit is to a page's own address."""
    if not st.session_state.pop("through_app", False):
        runpy.run_path(str(SITE / "app.py"))
        st.stop()


def device_name() -> str:
    return os.environ.get("SEB_GCN_DEVICE", "auto")


@st.cache_resource(show_spinner=False, max_entries=4)
def load_classifier(name: str) -> Classifier:
    return seb_gcn.load(name, device_name())


def model_name() -> str:
    """A bundled model's name, or the name of the folder that holds one of the visitor's."""
    return str(st.session_state.get("model", DEFAULT_MODEL))


def own_model() -> TrainingJob | None:
    bundled = model_name() in bundled_models()
    return None if bundled else TrainingJob(workspace().folder / "models" / model_name())


def classifier() -> Classifier:
    own = own_model()
    return load_classifier(str(own.model_folder) if own else model_name())


def method() -> str:
    own = own_model()
    return own.options.method if own else SEB_GCN


def lacking() -> list[str]:
    """The parts that the model was trained without."""
    own = own_model()
    return sorted(EVERYTHING - parts_on(own.options.without)) if own else []


def without() -> list[str]:
    """The parts that the visitor has switched off."""
    if method() != SEB_GCN:
        return []
    off = [part for part in PARTS if not st.session_state.get(f"part_{part}", True)]
    never = lacking()
    return [part for part in off if part not in never]


def is_owner() -> bool:
    """Whether the visitor runs the app for themselves: nobody else can have reached it this way."""
    headers = st.context.headers
    names = (f"//{headers.get('Host', 'localhost')}", headers.get("Origin", "//localhost"))
    return (
        st.get_option("server.address") in _THIS_MACHINE
        and not os.environ.get("SEB_GCN_SHARED")
        and all(urlsplit(name).hostname in _THIS_MACHINE for name in names)
        and not any(header in headers for header in _PROXY_HEADERS)
    )


def workspace() -> Workspace:
    """The visitor's workspace. Its key is put back in the address, which a page change clears."""
    if "workspace" not in st.session_state:
        key = st.query_params.get("workspace")
        st.session_state.workspace = None if key is None and is_owner() else valid_key(key)
    if st.session_state.workspace:
        keep_in_address("workspace", st.session_state.workspace)
    return Workspace(st.session_state.workspace)


def keep_in_address(name: str, value: str) -> None:
    if st.query_params.get(name) != value:
        st.query_params[name] = value

"""Classify Chinese news with SEB-GCN: `seb_gcn.load().predict(["…"])`."""

from importlib import import_module
from typing import TYPE_CHECKING

from seb_gcn.errors import SebGcnError

if TYPE_CHECKING:
    from seb_gcn.classifier import Classifier, load
    from seb_gcn.jobs.compare import compare
    from seb_gcn.jobs.train import train

__version__ = "0.1.0"
__all__ = ["Classifier", "SebGcnError", "compare", "load", "train"]


def __getattr__(name: str) -> object:
    # torch takes seconds to import, which `seb-gcn --help` should not wait for.
    if name in __all__:
        module = f"seb_gcn.jobs.{name}" if name in ("train", "compare") else "seb_gcn.classifier"
        return getattr(import_module(module), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

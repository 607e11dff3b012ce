"""Classify Chinese news with SEB-GCN: `seb_gcn.load().predict(["…"])`."""

from typing import TYPE_CHECKING

from seb_gcn.errors import SebGcnError

if TYPE_CHECKING:
    from seb_gcn.classifier import Classifier, load

__version__ = "0.1.0"
__all__ = ["Classifier", "SebGcnError", "load"]


def __getattr__(name: str) -> object:
    # torch takes seconds to import, which `seb-gcn --help` should not wait for.
    if name in __all__:
        from seb_gcn import classifier

        return getattr(classifier, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

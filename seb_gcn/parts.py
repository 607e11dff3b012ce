"""The seven parts of SEB-GCN that can be switched off, and the paper's variants."""

from collections.abc import Iterable
from itertools import combinations

from seb_gcn.errors import SebGcnError

GRAPHS = ("cooccurrence", "syntax", "semantics")
INPUTS = (*GRAPHS, "encoder")
PARTS = (*INPUTS, "bigru", "attention", "residual")

type Parts = frozenset[str]
EVERYTHING: Parts = frozenset(PARTS)
VARIANTS: dict[str, Parts] = {
    "GCN": frozenset({"cooccurrence"}),
    "YGCN": frozenset({"cooccurrence", "semantics"}),
    "JGCN": frozenset({"cooccurrence", "syntax"}),
    "SGCN": frozenset(GRAPHS),
    "SEGCN": frozenset(INPUTS),
    "SEB-GCN": EVERYTHING,
}


def parts_on(without: Iterable[str]) -> Parts:
    """Check a list of parts to switch off, and return the ones that still act."""
    off = {without} if isinstance(without, str) else set(without)
    if unknown := sorted(map(repr, off - EVERYTHING)):
        raise SebGcnError(
            f"There is no part named {unknown[0]}. The parts are: {', '.join(PARTS)}.",
            f"没有名为 {unknown[0]} 的部件。可选：{'、'.join(PARTS)}。",
        )
    if off.issuperset(INPUTS):
        raise SebGcnError(
            "Every input is off, so the model has nothing to read. "
            "Switch on a graph or the encoder.",
            "所有输入都已关闭，模型没有可读的内容。请至少打开一种图或编码器。",
        )
    if "bigru" in off:
        off.add("residual")  # there is nothing left for it to skip
    return EVERYTHING - off


def setting_name(on: Parts) -> str:
    """The key of a setting in a model's metrics."""
    return "+".join(part for part in PARTS if part in on)


def every_setting(within: Parts = EVERYTHING) -> list[Parts]:
    choices = (off for count in range(len(PARTS)) for off in combinations(PARTS, count))
    settings = (parts_on(off) for off in choices if not set(off) >= set(INPUTS))
    return list(dict.fromkeys(on for on in settings if on <= within))

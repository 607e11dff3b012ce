"""The methods' names and settings. It imports nothing heavy."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from seb_gcn.errors import SebGcnError
from seb_gcn.limits import MAX_CHARACTERS

SEB_GCN = "seb-gcn"
READING_BUDGET = 448  # chosen on dev data with `python -m benchmarks.trade_offs`
type Value = bool | int | float | str
AUTOMATIC = 0  # as a setting's default: chosen from the data

_WORDS = {
    "nodes": ("words", "characters"),
    "stop_words": ("none", "english"),
}
_RANGES = {
    "batch": (1, 4096),
    "budget": (16, MAX_CHARACTERS),
    "c": (1e-4, 1e4),
    "dropout": (0, 0.95),
    "hidden": (2, 1024),
    "min_count": (1, 1000),
    "mix": (0, 1),
    "order": (2, 8),
    "rate": (1e-6, 2),
    "rounds": (1, 20),
    "s": (0.01, 5),
    "window": (2, 100),
}
_WHOLE = {"batch", "budget", "hidden", "min_count", "order", "rounds", "window"}


@dataclass(frozen=True)
class Method:
    title: str
    module: str
    defaults: dict[str, Value] = field(default_factory=dict)
    encoder: bool = False  # it starts from a pretrained encoder
    parser: bool = False  # it trains on parses
    extra: str = ""  # the optional package that it needs, which names the extra too

    @property
    def transductive(self) -> bool:
        """Whether unlabelled texts can join its graph."""
        return "window" in self.defaults

    @property
    def installed(self) -> bool:
        return not self.extra or bool(find_spec(self.extra))

    def require(self) -> None:
        if not self.installed:
            command = f'pip install ".[{self.extra}]"'
            raise SebGcnError(
                f"{self.title} needs the optional extra {self.extra!r}. In the checkout: {command}",
                f"{self.title} 需要可选依赖 {self.extra!r}。请在项目目录运行：{command}",
            )

    def code(self) -> ModuleType:
        self.require()
        return import_module(f"seb_gcn.methods.{self.module}")


_ALL: dict[str, Value] = {"budget": MAX_CHARACTERS}
_SOME: dict[str, Value] = {"budget": READING_BUDGET}
_LEARNING: dict[str, Value] = {"hidden": 200, "dropout": 0.5, "rate": 0.02}
_NODES: dict[str, Value] = {"nodes": "words", "stop_words": "none", "min_count": AUTOMATIC}
_GRAPH = _ALL | _NODES | {"window": 20} | _LEARNING
_SMALL: dict[str, Value] = (
    _SOME | _LEARNING | {"nodes": "characters", "hidden": 128, "rate": 0.004, "batch": AUTOMATIC}
)
METHODS = {
    SEB_GCN: Method("SEB-GCN", "ours", _SOME | {"lexicon": True}, encoder=True, parser=True),
    "textgcn": Method("TextGCN", "textgcn", _GRAPH),
    "textgmcn": Method("TextGMCN", "textgmcn", {**_GRAPH, "rounds": 1}),
    "text-gwnn": Method("Text-GWNN", "gwnn", {**_GRAPH, "s": 0.7, "order": 3, "class_aware": True}),
    "tensorgcn": Method("TensorGCN", "tensorgcn", {**_GRAPH, **_SOME, "rate": 0.002}, parser=True),
    "ernie-gcn": Method("ERNIE-GCN", "ernie_gcn", {**_GRAPH, **_SOME, "mix": 0.7}, encoder=True),
    "encoder": Method("Encoder alone", "plain_encoder", _SOME, encoder=True),
    "bigru": Method("BiGRU", "sequences", _SMALL),
    "textcnn": Method("TextCNN", "sequences", _SMALL),
    "tfidf-lr": Method("TF-IDF + LR", "linear", _ALL | {"c": AUTOMATIC}),
    "tfidf-svm": Method("TF-IDF + SVM", "linear", _ALL | {"c": AUTOMATIC}),
    "fasttext": Method(
        "fastText",
        "fast_text",
        _ALL | {"nodes": "characters", "hidden": 32, "rate": 0.5, "quantise": False},
        extra="fasttext",
    ),
}


def find_method(name: str) -> Method:
    if name not in METHODS:
        names = ", ".join(METHODS)
        raise SebGcnError(
            f"There is no method named {name!r}. The methods are: {names}.",
            f"没有名为 {name!r} 的方法。可选：{names}。",
        )
    return METHODS[name]


def refuse_parts(name: str, off: Collection[str]) -> None:
    if off and name != SEB_GCN:
        raise SebGcnError(
            f"{METHODS[name].title} has no parts to switch off; only SEB-GCN has.",
            f"{METHODS[name].title} 没有可关闭的部件，只有 SEB-GCN 才有。",
        )


def read_settings(typed: Iterable[str]) -> dict[str, Value]:
    pairs = [each.partition("=") for each in typed]
    if odd := [name for name, equals, _ in pairs if not equals]:
        raise SebGcnError(
            f"Write a setting as NAME=VALUE, not {odd[0]!r}.",
            f"参数应写作 名称=值，而不是 {odd[0]!r}。",
        )
    return {name.strip(): value for name, _, value in pairs}


def checked_settings(name: str, given: Mapping[str, object]) -> dict[str, Value]:
    """Turn what a user typed into values of the right kind."""
    method = find_method(name)
    if unknown := sorted(given.keys() - method.defaults.keys()):
        names = ", ".join(method.defaults)
        raise SebGcnError(
            f"{method.title} has no setting {unknown[0]!r}. Its settings are: {names}.",
            f"{method.title} 没有名为 {unknown[0]!r} 的参数。可选：{names}。",
        )
    typed = {key: str(value).strip().lower() for key, value in given.items()}
    usual = {key: str(value).lower() for key, value in method.defaults.items()}
    return {k: method.defaults[k] if t == usual[k] else _value(k, t) for k, t in typed.items()}


def _value(key: str, typed: str) -> Value:
    if key not in _RANGES:
        choices = _WORDS.get(key, ("true", "false"))
        if typed not in choices:
            listed = ", ".join(choices)
            raise SebGcnError(f"{key} must be one of: {listed}.", f"{key} 的可选值：{listed}。")
        return typed if key in _WORDS else typed == "true"
    low, high = _RANGES[key]
    try:
        number = int(typed) if key in _WHOLE else float(typed)
    except ValueError:
        number = math.nan
    if not low <= number <= high:
        en, zh = ("a whole number", "整数") if key in _WHOLE else ("a number", "数")
        raise SebGcnError(
            f"{key} must be {en} from {low:g} to {high:g}.",
            f"{key} 应为 {low:g} 到 {high:g} 之间的{zh}。",
        )
    return number

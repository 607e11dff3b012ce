"""A model as a folder that holds no code. docs/models.md describes the format."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from seb_gcn.catalogue import BUNDLED, damaged, read_metrics
from seb_gcn.errors import SebGcnError
from seb_gcn.methods.listing import METHODS, SEB_GCN
from seb_gcn.model.predictor import Predictor
from seb_gcn.text.parser import Parser
from seb_gcn.weights import write_json

FORMAT = 1


@dataclass
class Settings:
    """What `model.json` says of a model, beside its network's sizes."""

    labels: list[str]
    reading_budget: int  # characters
    temperature: float = 1.0
    review_below: float = 0.5
    english: dict[str, str] = field(default_factory=dict)  # the labels' English names
    built_from: dict[str, str] = field(default_factory=dict)  # a line in each language
    without: list[str] = field(default_factory=list)  # parts that it was trained without
    dictionary: str = ""  # the lines of a jieba user dictionary
    bundled_parser: bool = False  # true only of the models that ship beside it
    method: str = SEB_GCN


@dataclass
class Model:
    network: Predictor
    parser: Parser | None  # only SEB-GCN parses new text
    settings: Settings
    metrics: dict[str, Any] = field(default_factory=dict)


def save_model(model: Model, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    sizes = model.network.save(folder)
    if model.parser and not model.settings.bundled_parser:
        model.parser.save(folder / "parser")
    write_json(model.metrics, folder / "metrics.json")
    write_json({"format": FORMAT, "sizes": sizes, **asdict(model.settings)}, folder / "model.json")


def load_model(folder: Path) -> Model:
    try:
        described = json.loads((folder / "model.json").read_bytes())
        if described.pop("format") <= FORMAT:
            return _assemble(folder, described.pop("sizes"), Settings(**described))
    except SebGcnError:
        raise
    except (OSError, ValueError, LookupError, TypeError, RuntimeError, SafetensorError) as error:
        raise damaged(folder, error) from error
    raise SebGcnError(
        f"The model in {folder} was saved by a newer version of SEB-GCN. Upgrade to open it.",
        f"{folder} 中的模型由更新版本的 SEB-GCN 保存，请升级后再打开。",
    )


def _assemble(folder: Path, sizes: dict[str, Any], settings: Settings) -> Model:
    network, parser = METHODS[settings.method].code().load(folder, **sizes), None
    if settings.method == SEB_GCN:
        parser = Parser.load((BUNDLED if settings.bundled_parser else folder) / "parser")
    return Model(network.eval(), parser, settings, read_metrics(folder))

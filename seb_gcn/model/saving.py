"""A model as a folder of JSON, text and safetensors. docs/models.md describes the format."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from seb_gcn.catalogue import BUNDLED, damaged, read_metrics
from seb_gcn.errors import SebGcnError
from seb_gcn.graphs.corpus import CorpusGraphs
from seb_gcn.model.encoder import Encoder
from seb_gcn.model.network import Network, Sizes
from seb_gcn.text.parser import Parser
from seb_gcn.text.tokens import Tokenizer
from seb_gcn.weights import read_config, read_weights, save_weights, write_json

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


@dataclass
class Model:
    network: Network
    parser: Parser
    settings: Settings
    metrics: dict[str, Any] = field(default_factory=dict)


def save_model(model: Model, folder: Path) -> None:
    network, graphs = model.network, model.network.gcns.graphs
    save_weights(network, folder)
    write_json(network.encoder.config, folder / "config.json")
    network.encoder.tokenizer.save(folder)
    (folder / "words.txt").write_bytes("\n".join(graphs.words).encode())
    edges = {"neighbours": graphs.neighbours, "strengths": graphs.strengths}
    (folder / "graphs.safetensors").write_bytes(save(edges))
    if not model.settings.bundled_parser:
        model.parser.save(folder / "parser")
    write_json(model.metrics, folder / "metrics.json")
    described = {"format": FORMAT, "sizes": asdict(network.sizes), **asdict(model.settings)}
    write_json(described, folder / "model.json")


def load_model(folder: Path) -> Model:
    try:
        described = json.loads((folder / "model.json").read_bytes())
        if described.pop("format") <= FORMAT:
            return _assemble(folder, Sizes(**described.pop("sizes")), Settings(**described))
    except SebGcnError:
        raise
    except (OSError, ValueError, LookupError, TypeError, RuntimeError, SafetensorError) as error:
        raise damaged(folder, error) from error
    raise SebGcnError(
        f"The model in {folder} was saved by a newer version of SEB-GCN. Upgrade to open it.",
        f"{folder} 中的模型由更新版本的 SEB-GCN 保存，请升级后再打开。",
    )


def _assemble(folder: Path, sizes: Sizes, settings: Settings) -> Model:
    words = (folder / "words.txt").read_text("utf-8").split("\n")
    graphs = CorpusGraphs(words, **load_file(folder / "graphs.safetensors"))
    network = Network(Encoder(read_config(folder), Tokenizer.load(folder)), graphs, sizes)
    network.load_state_dict(read_weights(folder))
    parser = Parser.load((BUNDLED if settings.bundled_parser else folder) / "parser")
    return Model(network.eval(), parser, settings, read_metrics(folder))

"""BiGRU and TextCNN (Kim, 2014), on embeddings that they learn from scratch."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch import nn

from seb_gcn.methods.minibatches import fit_plainly
from seb_gcn.methods.nodes import numbered, tokens, vocabulary
from seb_gcn.model.bigru import Level
from seb_gcn.model.predictor import Predictor
from seb_gcn.parts import Parts
from seb_gcn.text.document import Document
from seb_gcn.training.course import Course
from seb_gcn.training.plan import plan
from seb_gcn.weights import read_weights, save_weights

KERNELS = (2, 3, 4)


class BiGRU(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.level, self.outputs = Level(width), width

    def forward(self, items: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        return self.level(items, lengths, frozenset({"bigru"}))[0]


class TextCNN(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.filters = nn.ModuleList(nn.Linear(size * width, width) for size in KERNELS)
        self.outputs = len(KERNELS) * width

    def forward(self, items: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        """The documents lie end to end, so a window is blanked where it runs into the next."""
        lengths = lengths.to(items.device)
        left = lengths.cumsum(0).repeat_interleave(lengths) - torch.arange(len(items)).to(lengths)
        shifted = [items.roll(-n, 0) * (left > n)[:, None] for n in range(max(KERNELS))]
        pairs = zip(KERNELS, self.filters, strict=True)
        found = torch.cat([each(torch.cat(shifted[:size], 1)) for size, each in pairs], 1)
        return torch.segment_reduce(found, "max", lengths=lengths).relu()


class Sequences(Predictor):
    def __init__(
        self, words: list[str], kind: str, nodes: str, hidden: int, dropout: float, classes: int
    ) -> None:
        super().__init__()
        self.numbers, self.nodes = {word: number for number, word in enumerate(words)}, nodes
        self.sizes = {"kind": kind, "nodes": nodes, "hidden": hidden}
        self.sizes |= {"dropout": dropout, "classes": classes}
        width = hidden // 2 * 2
        self.embed = nn.Sequential(nn.Embedding(len(words), width), nn.Dropout(dropout / 2))
        nn.init.normal_(self.embed.get_parameter("0.weight"), std=0.1)
        self.read = BiGRU(width) if kind == "bigru" else TextCNN(width)
        self.classify = nn.Sequential(nn.Dropout(dropout), nn.Linear(self.read.outputs, classes))

    def logits(self, documents: Sequence[Document], on: Parts) -> torch.Tensor:
        runs = [tokens(document, self.nodes) for document in documents]
        ids = torch.from_numpy(numbered(runs, self.numbers)[0]).to(next(self.parameters()).device)
        return self.classify(self.read(self.embed(ids), torch.tensor(list(map(len, runs)))))

    def save(self, folder: Path) -> dict[str, Any]:
        save_weights(self, folder)
        (folder / "words.txt").write_bytes("\n".join(self.numbers).encode())
        return self.sizes


def load(folder: Path, **sizes: Any) -> Sequences:
    network = Sequences((folder / "words.txt").read_text("utf-8").split("\n"), **sizes)
    network.load_state_dict(read_weights(folder))
    return network


def train(course: Course) -> Sequences:
    settings = course.settings
    words = vocabulary((tokens(each.document, settings["nodes"]) for each in course.train), 2)
    sizes = {name: settings[name] for name in ("nodes", "hidden", "dropout")}
    network = Sequences(words, course.options.method, classes=course.classes, **sizes)
    training = plan(len(course.train), course.options, large_encoder=False)
    training = replace(training, batch=settings["batch"] or training.batch)
    network.to(course.device)
    fit_plainly(network, course, training, [(network.parameters(), settings["rate"])])
    return network

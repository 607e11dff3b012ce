"""ERNIE-GCN, after BertGCN: a GCN whose documents start from a fine-tuned encoder's vectors."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.nn.functional import pad

from seb_gcn.methods import plain_encoder
from seb_gcn.methods.graph_method import GraphMethod, GraphNetwork, GraphTraining
from seb_gcn.methods.plain_encoder import PlainEncoder
from seb_gcn.methods.views import View
from seb_gcn.model.encoder import Encoder
from seb_gcn.model.predictor import Predictor
from seb_gcn.parts import Parts
from seb_gcn.text.document import Document
from seb_gcn.training.course import Course
from seb_gcn.weights import read_weights, save_weights


class FeatureGCN(GraphNetwork):
    def __init__(self, nodes: int, width: int, hidden: int, dropout: float, classes: int) -> None:
        super().__init__(width=width, hidden=hidden, dropout=dropout, classes=classes)
        self.first = nn.Linear(width, hidden, bias=False)
        self.second = nn.Sequential(nn.ReLU(), nn.Dropout(dropout), nn.Linear(hidden, classes))

    def forward(self, view: View) -> torch.Tensor:
        return view.spread(self.second(view.spread(self.first(view.features))))


class ErnieGCN(Predictor):
    def __init__(self, plain: PlainEncoder, graph: GraphMethod, mix: float) -> None:
        super().__init__()
        self.plain, self.graph, self.mix = plain, graph, mix

    def logits(self, documents: Sequence[Document], on: Parts) -> torch.Tensor:
        return self.mixed(documents, self.plain.vectors(documents))

    def mixed(self, documents: Sequence[Document], vectors: torch.Tensor) -> torch.Tensor:
        view = self.graph.fold(documents)
        view.features = vectors
        alone, spread = self.plain.classify(vectors), self.graph.network(view)
        return alone.softmax(1).lerp(spread.softmax(1), self.mix).clamp(min=1e-12).log()

    def neighbours(self, word: str) -> dict[str, list[tuple[str, float]]]:
        return self.graph.neighbours(word)

    def save(self, folder: Path) -> dict[str, Any]:
        save_weights(self, folder)
        self.plain.encoder.save_layout(folder)
        return {"mix": self.mix, **self.graph.save_layout(folder)}


def load(folder: Path, mix: float, **sizes: Any) -> ErnieGCN:
    plain = PlainEncoder(Encoder.laid_out(folder), sizes["shape"]["classes"])
    method = ErnieGCN(plain, GraphMethod.laid_out(FeatureGCN, folder, **sizes), mix)
    method.load_state_dict(read_weights(folder))
    return method


def train(course: Course) -> ErnieGCN:
    """The encoder is tuned first and then fixed, as a pass over the graph for each of its
    batches would take days on a CPU."""
    plain, training = plain_encoder.train(course), GraphTraining(course)

    @torch.no_grad()
    def vectors(documents: Sequence[Document]) -> torch.Tensor:
        batches = []
        for start in range(0, len(documents), 128):
            course.tick(start, len(documents))
            batches.append(plain.vectors(documents[start : start + 128]))
        return torch.cat(batches)

    training.whole.features = pad(vectors(training.documents), (0, 0, training.whole.words, 0))
    dev = vectors(training.dev)
    torch.manual_seed(course.options.seed)
    graph = training.method(FeatureGCN(0, plain.encoder.width, **training.shape))
    method = ErnieGCN(plain, graph, course.settings["mix"])
    training.fit(graph, stage="graph", dev_logits=lambda: method.mixed(training.dev, dev))
    graph.finish(training.whole)
    return method

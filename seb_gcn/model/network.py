"""SEB-GCN, assembled."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import nn

from seb_gcn.graphs.corpus import CorpusGraphs
from seb_gcn.model.bigru import Level
from seb_gcn.model.encoder import Encoder
from seb_gcn.model.gcn import GraphNetworks
from seb_gcn.model.lexicon import Lexicon
from seb_gcn.model.predictor import Output, Predictor
from seb_gcn.parts import GRAPHS, Parts
from seb_gcn.text.document import Document
from seb_gcn.weights import read_weights, save_weights


@dataclass(frozen=True)
class Sizes:
    classes: int
    gcn: int = 64
    bigru: int = 192  # both directions together


class Inputs(NamedTuple):
    """What each input that is on has to say."""

    words: dict[str, torch.Tensor]  # words × BiGRU width
    votes: dict[str, torch.Tensor]  # documents × classes, from each graph's terms


class Network(Predictor):
    def __init__(self, encoder: Encoder, graphs: CorpusGraphs, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.encoder = encoder
        self.gcns = GraphNetworks(graphs, encoder.width, sizes.gcn)
        # A linear map of the four inputs concatenated, kept as one block for each input,
        # so that one that is off costs nothing.
        widths = {**dict.fromkeys(GRAPHS, sizes.gcn), "encoder": encoder.width}
        self.merge = nn.ModuleDict(
            {
                part: nn.Sequential(nn.LayerNorm(width), nn.Linear(width, sizes.bigru))
                for part, width in widths.items()
            }
        )
        self.norm = nn.LayerNorm(sizes.bigru)
        self.words = Level(sizes.bigru)
        self.sentences = Level(sizes.bigru)
        self.classify = nn.Sequential(nn.Dropout(0.1), nn.Linear(sizes.bigru, sizes.classes))
        self.lexicon: Lexicon | None = None

    def forward(self, documents: Sequence[Document], on: Parts) -> Output:
        return self.decide(documents, self.describe(documents, on), on)

    def describe(self, documents: Sequence[Document], on: Parts) -> Inputs:
        sentences = [sentence for document in documents for sentence in document.sentences]
        inputs = self.gcns(sentences, self.encoder, on)  # words × GCN width, for each graph
        votes = {}
        # The lexicon knows its training rows by heart, and would leave the rest nothing to learn.
        if self.lexicon and not self.training:
            votes = {graph: self.lexicon.votes(documents, graph) for graph in inputs}
        if "encoder" in on:
            inputs["encoder"] = self.encoder([sentence.words for sentence in sentences])
        return Inputs({part: self.merge[part](vectors) for part, vectors in inputs.items()}, votes)

    def decide(self, documents: Sequence[Document], inputs: Inputs, on: Parts) -> Output:
        words = self.norm(sum(vectors for part, vectors in inputs.words.items() if part in on))
        lengths = [len(each.words) for document in documents for each in document.sentences]
        sentences, word_weights = self.words(words, torch.tensor(lengths), on)  # sentences × width
        counts = torch.tensor([len(document.sentences) for document in documents])
        articles, sentence_weights = self.sentences(sentences, counts, on)  # documents × width
        votes = sum(each.to(words.device) for graph, each in inputs.votes.items() if graph in on)
        return Output(self.classify(articles) + votes, word_weights, sentence_weights)

    def logits(self, documents: Sequence[Document], on: Parts) -> torch.Tensor:
        return self.forward(documents, on).logits

    def explain(self, document: Document, on: Parts) -> Output:
        return self.forward([document], on)

    def neighbours(self, word: str) -> dict[str, list[tuple[str, float]]]:
        return self.gcns.graphs.around(word)

    def save(self, folder: Path) -> dict[str, Any]:
        save_weights(self, folder)
        self.encoder.save_layout(folder)
        self.gcns.graphs.save(folder)
        if self.lexicon:
            self.lexicon.save(folder)
        return {**asdict(self.sizes), "lexicon": bool(self.lexicon)}

    @classmethod
    def load(cls, folder: Path, lexicon: bool = False, **sizes: Any) -> Network:
        network = cls(Encoder.laid_out(folder), CorpusGraphs.load(folder), Sizes(**sizes))
        network.load_state_dict(read_weights(folder))
        network.lexicon = Lexicon.load(folder) if lexicon else None
        return network

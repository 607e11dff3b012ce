"""SEB-GCN, assembled."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import nn

from seb_gcn.graphs.corpus import CorpusGraphs
from seb_gcn.model.bigru import Level
from seb_gcn.model.encoder import Encoder
from seb_gcn.model.gcn import GraphNetworks
from seb_gcn.parts import GRAPHS, Parts
from seb_gcn.text.document import Document


@dataclass(frozen=True)
class Sizes:
    classes: int
    gcn: int = 64
    bigru: int = 192  # both directions together


class Output(NamedTuple):
    logits: torch.Tensor  # documents × classes
    word_weights: torch.Tensor  # words; each sentence's sum to 1
    sentence_weights: torch.Tensor  # sentences; each document's sum to 1


class Network(nn.Module):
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

    def forward(self, documents: Sequence[Document], on: Parts) -> Output:
        return self.decide(documents, self.describe(documents, on), on)

    def describe(self, documents: Sequence[Document], on: Parts) -> dict[str, torch.Tensor]:
        """What each input that is on says of every word: words × BiGRU width."""
        sentences = [sentence for document in documents for sentence in document.sentences]
        inputs = self.gcns(sentences, self.encoder, on)  # words × GCN width, for each graph
        if "encoder" in on:
            inputs["encoder"] = self.encoder([sentence.words for sentence in sentences])
        return {part: self.merge[part](vectors) for part, vectors in inputs.items()}

    def decide(
        self, documents: Sequence[Document], inputs: dict[str, torch.Tensor], on: Parts
    ) -> Output:
        words = self.norm(sum(vectors for part, vectors in inputs.items() if part in on))
        lengths = [len(each.words) for document in documents for each in document.sentences]
        sentences, word_weights = self.words(words, torch.tensor(lengths), on)  # sentences × width
        counts = torch.tensor([len(document.sentences) for document in documents])
        articles, sentence_weights = self.sentences(sentences, counts, on)  # documents × width
        return Output(self.classify(articles), word_weights, sentence_weights)

"""The encoder alone: the mean of its word vectors, and a linear layer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import nn

from seb_gcn.methods.minibatches import fit_plainly
from seb_gcn.model.encoder import Encoder
from seb_gcn.model.predictor import Predictor
from seb_gcn.parts import Parts
from seb_gcn.text.document import Document
from seb_gcn.training.course import Course
from seb_gcn.training.plan import plan
from seb_gcn.weights import read_weights, save_weights


class PlainEncoder(Predictor):
    def __init__(self, encoder: Encoder, classes: int) -> None:
        super().__init__()
        self.encoder, self.classes = encoder, classes
        self.classify = nn.Sequential(nn.Dropout(0.1), nn.Linear(encoder.width, classes))

    def vectors(self, documents: Sequence[Document]) -> torch.Tensor:
        words = self.encoder([each.words for document in documents for each in document.sentences])
        counts = [sum(len(each.words) for each in document.sentences) for document in documents]
        return torch.segment_reduce(
            words, "mean", lengths=torch.tensor(counts, device=words.device)
        )

    def logits(self, documents: Sequence[Document], on: Parts) -> torch.Tensor:
        return self.classify(self.vectors(documents))

    def save(self, folder: Path) -> dict[str, Any]:
        save_weights(self, folder)
        self.encoder.save_layout(folder)
        return {"classes": self.classes}


def load(folder: Path, classes: int) -> PlainEncoder:
    network = PlainEncoder(Encoder.laid_out(folder), classes)
    network.load_state_dict(read_weights(folder))
    return network


def train(course: Course) -> PlainEncoder:
    network = PlainEncoder(course.encoder(), course.classes).to(course.device)
    training = plan(len(course.train), course.options, network.encoder.large)
    rates = [
        (network.encoder.parameters(), training.encoder_rate),
        (network.classify.parameters(), training.rate),
    ]
    fit_plainly(network, course, training, rates)
    return network

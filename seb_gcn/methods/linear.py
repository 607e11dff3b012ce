"""TF-IDF over words and runs of one to three characters, with an SVM or logistic regression."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch

from seb_gcn.model.lexicon import Lexicon
from seb_gcn.model.predictor import Predictor
from seb_gcn.parts import Parts
from seb_gcn.text.document import Document
from seb_gcn.training.course import Course
from seb_gcn.training.lexicon import Terms

TERMS = 1_000_000  # the commonest
TRIED = {"tfidf-svm": (0.3, 1.0, 3.0), "tfidf-lr": (10.0, 30.0, 100.0)}  # values of C


class Linear(Predictor):
    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        self.lexicon = lexicon

    def logits(self, documents: Sequence[Document], on: Parts) -> torch.Tensor:
        return self.lexicon.votes(documents, "cooccurrence")

    def save(self, folder: Path) -> dict[str, Any]:
        self.lexicon.save(folder)
        return {}


def load(folder: Path) -> Linear:
    return Linear(Lexicon.load(folder))


def train(course: Course) -> Linear:
    terms, name = Terms(course.train, ["cooccurrence"], course.classes), course.options.method

    def make(c: float) -> Linear:
        return Linear(terms.fit(terms.commonest(TERMS), c, name == "tfidf-lr", course.tick))

    values = [course.settings["c"]] if course.settings["c"] else TRIED[name]
    return course.choose([partial(make, c) for c in values])

"""fastText (Joulin et al., 2017), through its own library."""

import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import fasttext
import numpy as np
import torch

from seb_gcn.methods.nodes import tokens
from seb_gcn.model.predictor import Predictor
from seb_gcn.parts import Parts
from seb_gcn.text.document import Document
from seb_gcn.training.course import Course

FILE = "fasttext.bin"
LABEL = "L"  # normalised text has no capitals, so none of it can pass for a label
NGRAMS = {"characters": 3, "words": 2}


class FastText(Predictor):
    def __init__(self, model: Any, nodes: str) -> None:
        super().__init__()
        self.model, self.nodes = model, nodes

    def logits(self, documents: Sequence[Document], on: Parts) -> torch.Tensor:
        lines = [" ".join(tokens(document, self.nodes)) for document in documents]
        logits = np.full((len(lines), len(self.model.labels)), -12, np.float32)
        for row, labels, chances in zip(logits, *self.model.predict(lines, k=-1), strict=True):
            row[[int(label.removeprefix(LABEL)) for label in labels]] = np.log(chances)
        return torch.from_numpy(logits)

    def save(self, folder: Path) -> dict[str, Any]:
        self.model.save_model(str(folder / FILE))
        return {"nodes": self.nodes, "checksum": zlib.crc32((folder / FILE).read_bytes())}


def load(folder: Path, nodes: str, checksum: int) -> FastText:
    if zlib.crc32((folder / FILE).read_bytes()) != checksum:  # the library would hang or crash
        raise ValueError(f"{FILE} is not the file that was saved")
    model = fasttext.load_model(str(folder / FILE))
    return FastText(model, nodes)


def train(course: Course) -> FastText:
    settings, path = course.settings, course.folder / "train.txt"
    rows = Random(course.options.seed).sample(course.train, len(course.train))
    runs = [tokens(example.document, settings["nodes"]) for example in rows]
    lines = (f"{LABEL}{e.labels[0]} {' '.join(run)}\n" for e, run in zip(rows, runs, strict=True))
    path.write_text("".join(lines), "utf-8", newline="\n")

    def make(epochs: int) -> FastText:
        model = fasttext.train_supervised(
            str(path),
            label=LABEL,
            epoch=epochs,
            lr=settings["rate"],
            dim=settings["hidden"],
            wordNgrams=NGRAMS[settings["nodes"]],
            bucket=min(1_000_000, 1000 + 2 * sum(map(len, runs))),
            seed=course.options.seed,
            thread=1,  # more threads race, and give another model each time
            verbose=0,
        )
        if settings["quantise"]:
            model.quantize(str(path), cutoff=100_000, retrain=True, thread=1, verbose=0)
        return FastText(model, settings["nodes"])

    tried = (5, 25) if len(rows) > 50_000 else (10, 50) if len(rows) > 2000 else (50, 250)
    chosen = [course.options.epochs] if course.options.epochs else tried
    return course.choose([partial(make, epochs) for epochs in chosen])

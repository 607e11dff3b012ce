"""The object that users hold: raw text in; labels, probabilities and explanations out."""

import os
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
import torch

from seb_gcn.catalogue import DEFAULT_MODEL, find_model
from seb_gcn.cores import on_cores
from seb_gcn.devices import Shrinker, batch_characters, choose_device, text_workers
from seb_gcn.errors import SebGcnError
from seb_gcn.explanation import Arc, ExplainedSentence, Explanation, Word
from seb_gcn.methods.listing import refuse_parts
from seb_gcn.model.saving import Model, load_model
from seb_gcn.parts import EVERYTHING, Parts, parts_on, setting_name
from seb_gcn.screening import doubt, refusal
from seb_gcn.text.batches import read_all, read_batches
from seb_gcn.text.document import Document, Sentence, read_document
from seb_gcn.text.normalise import normalise
from seb_gcn.text.parser import TASKS


def load(name: str | os.PathLike[str] = DEFAULT_MODEL, device: str | None = None) -> Classifier:
    """Load a bundled model by name, or a model's folder. It runs on CUDA where there is one."""
    chosen = choose_device(device)
    return Classifier(load_model(find_model(name)), chosen)


class Classifier:
    def __init__(self, model: Model, device: torch.device) -> None:
        self.device = device
        self.settings = model.settings
        self.metrics: dict[str, Any] = model.metrics
        self._network = model.network.to(device)
        self._parser = model.parser.to(device) if model.parser else None
        self._shrinker = Shrinker()

    @property
    def labels(self) -> list[str]:
        return list(self.settings.labels)

    def predict(self, texts: Iterable[str], without: Iterable[str] = ()) -> list[str]:
        best = self.predict_proba(texts, without).argmax(axis=1)
        return [self.settings.labels[index] for index in best]

    def predict_proba(self, texts: Iterable[str], without: Iterable[str] = ()) -> np.ndarray:
        """Return texts × labels, with the parts named in `without` switched off."""
        on = self._parts_on(without)
        if isinstance(texts, str):
            raise TypeError("Expected a list of texts. For a single one, pass [text].")
        texts = list(texts)
        for index, text in enumerate(texts):
            _check(text, f"texts[{index}]: ")
        budget, dictionary = self.settings.reading_budget, self.settings.dictionary

        def run(pieces: Sequence[Sequence[Document]]) -> np.ndarray:
            return np.concatenate([self._probabilities(self._run(each, on)) for each in pieces])

        if self.device.type == "cpu":
            rows = on_cores(lambda batch: run([read_all(batch, budget, dictionary)]), texts, budget)
        else:
            size, workers = batch_characters(self.device), text_workers(sum(map(len, texts)))
            batches = read_batches(texts, budget, size, workers, dictionary)
            rows = [self._shrinker.run(run, documents) for documents in batches]
        return np.concatenate([np.empty((0, len(self.labels))), *rows])

    def read(self, text: str) -> Document:
        """Cut and parse a text once, for passing to `explain` at several settings."""
        _check(text)
        document = read_document(text, self.settings.reading_budget, self.settings.dictionary)
        self._parse([document], EVERYTHING)
        return document

    def explain(self, text: str | Document, without: Iterable[str] = ()) -> Explanation:
        """Classify one text, and return its words, parses and attention with the answer."""
        on = self._parts_on(without)
        document = text if isinstance(text, Document) else self.read(text)
        with torch.inference_mode():
            output = self._network.explain(document, on)
        (row,) = self._probabilities(output.logits).tolist()
        probabilities = dict(zip(self.labels, row, strict=True))
        label = max(probabilities, key=probabilities.__getitem__)
        word_weights = iter(output.word_weights.tolist())
        sentences = []
        for sentence, weight in zip(
            document.sentences, output.sentence_weights.tolist(), strict=True
        ):
            weights = zip(sentence.spans, islice(word_weights, len(sentence.spans)), strict=True)
            words = [Word(document.text[a:b], a, b, attention) for (a, b), attention in weights]
            parses = (self._arcs(sentence, part) for part in ("syntax", "semantics"))
            sentences.append(
                ExplainedSentence(words[0].start, words[-1].end, weight, words, *parses)
            )
        reason = doubt(document.text, probabilities[label], self.settings.review_below)
        return Explanation(
            document.text,
            label,
            probabilities[label],
            reason,
            probabilities,
            sentences,
            document.unread,
        )

    def neighbours(self, word: str) -> dict[str, list[tuple[str, float]]]:
        """A word's neighbours in each corpus graph, strongest first. An unseen word has none."""
        return self._network.neighbours(normalise(word)[0])

    def accuracy(self, without: Iterable[str] = ()) -> float | None:
        """The accuracy that was measured with these parts off, if the model records one."""
        measured: dict[str, float] = self.metrics.get("settings", {}).get("accuracy", {})
        return measured.get(setting_name(self._parts_on(without)))

    def _parts_on(self, without: Iterable[str]) -> Parts:
        off = EVERYTHING - parts_on(without)
        refuse_parts(self.settings.method, off)
        return parts_on([*off, *self.settings.without])

    def _parse(self, documents: Sequence[Document], on: Parts) -> None:
        if self._parser:
            sentences = [sentence for document in documents for sentence in document.sentences]
            self._parser.parse(sentences, [part for part in TASKS if part in on])

    @torch.inference_mode()
    def _run(self, documents: Sequence[Document], on: Parts) -> torch.Tensor:
        self._parse(documents, on)
        return self._network.logits(documents, on)

    def _probabilities(self, logits: torch.Tensor) -> np.ndarray:
        return (logits.cpu().double() / self.settings.temperature).softmax(1).numpy()

    def _arcs(self, sentence: Sentence, part: str) -> list[Arc]:
        if not self._parser:
            return []
        names = self._parser.relations[part]
        return [(word, head, names[number]) for word, head, number in sentence.arcs[part].tolist()]


def _check(text: object, where: str = "") -> None:
    if not isinstance(text, str):
        raise TypeError(f"{where}Expected a string, not {type(text).__name__}.")
    if problem := refusal(text):
        raise SebGcnError(where + problem.en, where + problem.zh)

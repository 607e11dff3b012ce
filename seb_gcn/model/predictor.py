"""What `Classifier` asks of SEB-GCN and of each rival method."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import nn

from seb_gcn.parts import Parts
from seb_gcn.text.document import Document, Sentence


class Output(NamedTuple):
    logits: torch.Tensor  # documents × classes
    word_weights: torch.Tensor  # words; each sentence's sum to 1
    sentence_weights: torch.Tensor  # sentences; each document's sum to 1


class Predictor(nn.Module, ABC):
    @abstractmethod
    def logits(self, documents: Sequence[Document], on: Parts) -> torch.Tensor:
        """Return documents × classes. Only SEB-GCN has parts that can be off."""

    @abstractmethod
    def save(self, folder: Path) -> dict[str, Any]:
        """Write the weights, and return the arguments with which its module's `load` reads them."""

    def explain(self, document: Document, on: Parts) -> Output:
        """For a method with no attention: how far each word, read alone, favours the answer."""
        logits = self.logits([document], on)
        words = [word for sentence in document.sentences for word in sentence.words]
        numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        alone = [Document(word, [Sentence([word], [(0, len(word))])], []) for word in numbers]
        scores = self.logits(alone, on).cpu()
        leaning = scores[:, int(logits.argmax())] - scores.mean(1)
        votes = (leaning - leaning.quantile(0.5)).relu()[[numbers[word] for word in words]] + 1e-6
        by_sentence = votes.split([len(sentence.words) for sentence in document.sentences])
        totals = torch.stack([each.sum() for each in by_sentence])
        shares = torch.cat([each / each.sum() for each in by_sentence])
        return Output(logits, shares, totals / totals.sum())

    def neighbours(self, word: str) -> dict[str, list[tuple[str, float]]]:
        """A normalised word's neighbours in each word graph that the method has."""
        return {}

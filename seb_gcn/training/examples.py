"""Labelled documents: reading them once, cropping and batching them, and their loss."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import torch

from seb_gcn.text.batches import read_batches
from seb_gcn.text.document import Document
from seb_gcn.text.parser import TASKS, Parser

TAUGHT_SHARE = 0.6  # of the loss on a row that a teacher has scored


@dataclass(frozen=True)
class Example:
    document: Document
    labels: tuple[int, ...]  # any of these counts as right
    weight: float = 1.0
    taught: tuple[float, ...] = ()  # a teacher's probabilities for this very text


class Shelf:
    """Cuts and parses each text once, for any number of runs with one parser and dictionary."""

    def __init__(self) -> None:
        self._documents: dict[tuple[str, int], Document] = {}

    def read(
        self,
        texts: Sequence[str],
        budget: int,
        parser: Parser | None = None,
        parts: Sequence[str] = tuple(TASKS),
        dictionary: str = "",
        report: Callable[[int, int], object] = max,
    ) -> list[Document]:
        def key(text: str) -> tuple[str, int]:
            return text, min(budget, len(text))  # any larger budget reads the same

        fresh = [text for text in dict.fromkeys(texts) if key(text) not in self._documents]
        for batch in read_batches(fresh, budget, 30_000, 1, dictionary):
            self._documents.update((key(document.text), document) for document in batch)
            report(0, 1)
        documents = [self._documents[key(text)] for text in texts]
        if parser:
            sentences = [sentence for document in documents for sentence in document.sentences]
            parser.parse(sentences, parts, report)
        return documents


def label_losses(logits: torch.Tensor, labels: Sequence[tuple[int, ...]]) -> torch.Tensor:
    """Each row's negative log of the total probability of its right labels."""
    right = torch.zeros(logits.shape, dtype=torch.bool)
    rows = [row for row, allowed in enumerate(labels) for _ in allowed]
    right[rows, [label for allowed in labels for label in allowed]] = True
    return -logits.log_softmax(1).masked_fill(~right.to(logits.device), -torch.inf).logsumexp(1)


def mean_loss(logits: torch.Tensor, batch: Sequence[Example], smoothing: float) -> torch.Tensor:
    """`smoothing` is the share of each label that is spread over all classes."""
    surprise = -logits.log_softmax(1)
    losses = label_losses(logits, [each.labels for each in batch]).lerp(surprise.mean(1), smoothing)
    taught = logits.new_tensor([each.taught or (0.0,) * logits.shape[1] for each in batch])
    losses = losses.lerp((taught * surprise).sum(1), TAUGHT_SHARE * taught.sum(1))
    return (losses * logits.new_tensor([each.weight for each in batch])).mean()


def shuffled_batches(
    examples: Sequence[Example], size: int, epochs: int, draw: random.Random, cropped: bool = True
) -> Iterator[list[Example]]:
    """They are of even size, so that no step rests on a row or two."""
    count = -(-len(examples) // size)
    for _ in range(epochs):
        shown = [crop(example, draw) for example in examples] if cropped else examples
        shuffled = draw.sample(shown, len(shown))
        yield from (shuffled[number::count] for number in range(count))


def crop(example: Example, draw: random.Random) -> Example:
    """Show an article as its title alone, as a few of its sentences, or now and then whole."""
    sentences = example.document.sentences
    chance = draw.random()
    if chance < 0.12 or example.taught or sum(len(each.words) for each in sentences) < 30:
        return example
    count = min(len(sentences), draw.randint(2, 4))
    kept = [0] if chance < 0.32 else sorted(draw.sample(range(len(sentences)), count))
    document = replace(example.document, sentences=[sentences[index] for index in kept])
    return replace(example, document=document)

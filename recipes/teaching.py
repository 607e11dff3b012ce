"""SEB-GCN on bert-base-chinese learns from some rows, and scores others for the compact model."""

import logging
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from recipes.checks import share
from recipes.command import cached
from recipes.teacher import load_teacher
from seb_gcn.training.examples import Example, crop
from seb_gcn.training.fit import Training, fit, new_network
from seb_gcn.training.measure import is_right, logits_of

FROZEN_LAYERS = 4
TRAINING = Training(epochs=1, batch=24, encoder_rate=1e-4, rate=5e-4, whole_share=1, max_words=8000)
SOFTENING = 1.5  # the temperature of its lessons
log = logging.getLogger(__name__)


def teach(
    examples: Sequence[Example],
    dev: Sequence[Example],
    exam: Sequence[Example],
    classes: int,
    characters: Sequence[int],
    device: torch.device,
    cache: Path,
) -> tuple[list[Example], float]:
    """Return the examples with the teacher's lessons, and its accuracy on `exam`.

    `characters` is how much it trains on, and how much of the other rows it scores.
    """
    draw = random.Random(0)
    order = sorted(range(len(examples)), key=lambda n: draw.expovariate(examples[n].weight))
    queue = ((number, crop(examples[number], draw)) for number in order)
    studied, scored = (_take(queue, size) for size in characters)

    def lessons() -> tuple[np.ndarray, float]:
        encoder = load_teacher()
        bert = encoder.transformer
        for frozen in (bert.embeddings, bert.encoder.layer[:FROZEN_LAYERS]):
            frozen.requires_grad_(False)
        teacher = new_network(encoder, list(studied.values()), classes, TRAINING).to(device)
        fit(teacher, list(studied.values()), TRAINING, cache / "teacher.pt", cropped=False)
        on_dev, accuracy = (share(is_right(logits_of(teacher, r), r)) for r in (dev, exam))
        log.info("teacher: %.4f on dev, %.4f on test; scoring %d", on_dev, accuracy, len(scored))
        return (logits_of(teacher, list(scored.values())) / SOFTENING).softmax(1).numpy(), accuracy

    probabilities, accuracy = cached(cache / "lessons.pickle", lessons)
    taught = [
        Example(each.document, each.labels, each.weight, tuple(row))
        for each, row in zip(scored.values(), probabilities.tolist(), strict=True)
    ]
    # A headline with its lesson takes the plain one's place; an article is still cropped afresh.
    whole = {n for n, each in scored.items() if each.document is examples[n].document}
    return [each for n, each in enumerate(examples) if n not in whole] + taught, accuracy


def _take(queue: Iterator[tuple[int, Example]], characters: int) -> dict[int, Example]:
    taken = {}
    for number, example in queue:
        taken[number] = example
        characters -= sum(len(word) for each in example.document.sentences for word in each.words)
        if characters <= 0:
            break
    return taken

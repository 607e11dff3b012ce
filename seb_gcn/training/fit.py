"""Train SEB-GCN on parsed documents, so that it works with any of its parts off."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from seb_gcn.graphs.corpus import build_graphs
from seb_gcn.model.encoder import Encoder
from seb_gcn.model.gcn import spell
from seb_gcn.model.network import Network, Sizes
from seb_gcn.parts import VARIANTS, Parts, every_setting, parts_on
from seb_gcn.text.document import Document
from seb_gcn.training.loop import Watch, run_steps
from seb_gcn.training.optimiser import Optimiser

SORTED_TOGETHER = 6  # batches


@dataclass(frozen=True)
class Example:
    document: Document
    labels: tuple[int, ...]  # any of these counts as right
    weight: float = 1.0


@dataclass(frozen=True)
class Training:
    epochs: int = 2
    batch: int = 64  # documents
    encoder_rate: float = 4e-4
    memory_rate: float = 1e-2
    rate: float = 2e-3
    smoothing: float = 0.0  # the share of each label that is spread over all classes
    whole_share: float = 0.5  # of the steps, with every part on
    max_words: int = 40_000
    neighbours: int = 8
    seed: int = 0
    without: tuple[str, ...] = ()  # parts that the model never has


def new_network(
    encoder: Encoder, examples: Sequence[Example], classes: int, training: Training
) -> Network:
    torch.manual_seed(training.seed)
    documents = [example.document for example in examples]
    graphs = build_graphs(documents, training.max_words, training.neighbours)
    network = Network(encoder, graphs, Sizes(classes))
    network.gcns.spellings.copy_(spell(graphs.words, encoder.tokenizer))
    return network


def label_losses(logits: torch.Tensor, labels: Sequence[tuple[int, ...]]) -> torch.Tensor:
    """Each row's negative log of the total probability of its right labels."""
    wrong = torch.tensor([[n not in right for n in range(logits.shape[1])] for right in labels])
    return -logits.log_softmax(1).masked_fill(wrong.to(logits.device), -torch.inf).logsumexp(1)


def fit(
    network: Network,
    examples: Sequence[Example],
    training: Training,
    checkpoint: Path | None = None,
    watch: Watch | None = None,
) -> None:
    device = network.gcns.memory.device
    draw = random.Random(training.seed)
    whole = parts_on(training.without)
    settings = every_setting(whole)
    variants = [on for on in VARIANTS.values() if on <= whole] or [whole]
    steps: list[list[tuple[Example, Parts]]] = []
    for _ in range(training.epochs):
        for batch in _batches([_crop(example, draw) for example in examples], training.batch, draw):
            reduced = draw.choice(variants if draw.random() < 0.2 else settings)
            on = whole if draw.random() < training.whole_share else reduced
            steps.append([(example, on) for example in batch])

    def loss_of(step: Sequence[tuple[Example, Parts]]) -> torch.Tensor:
        batch, on = [example for example, _ in step], step[0][1]
        logits = network([example.document for example in batch], on).logits
        weights = torch.tensor([example.weight for example in batch], device=device)
        losses = label_losses(logits, [example.labels for example in batch])
        return (losses.lerp(-logits.log_softmax(1).mean(1), training.smoothing) * weights).mean()

    named = network.named_parameters()
    others = [weight for name, weight in named if not name.startswith(("encoder.", "gcns.memory"))]
    groups = [
        (list(network.encoder.parameters()), training.encoder_rate),
        ([network.gcns.memory], training.memory_rate),
        (others, training.rate),
    ]
    run_steps(network, Optimiser(groups, device), steps, loss_of, checkpoint, watch)


def _batches(examples: list[Example], size: int, draw: random.Random) -> list[list[Example]]:
    """Random batches of roughly like length, which the encoder takes in fewer passes."""

    def length(example: Example) -> int:
        return max(each.spans[-1][1] - each.spans[0][0] for each in example.document.sentences)

    draw.shuffle(examples)
    batches = []
    for start in range(0, len(examples), SORTED_TOGETHER * size):
        pool = sorted(examples[start : start + SORTED_TOGETHER * size], key=length)
        count = -(-len(pool) // size)  # even sizes, so that no step rests on a row or two
        batches += [
            pool[n * len(pool) // count : (n + 1) * len(pool) // count] for n in range(count)
        ]
    draw.shuffle(batches)
    return batches


def _crop(example: Example, draw: random.Random) -> Example:
    """Show an article as its title alone, as a few of its sentences, or now and then whole."""
    sentences = example.document.sentences
    chance = draw.random()
    if chance < 0.12 or sum(len(sentence.words) for sentence in sentences) < 30:
        return example
    count = min(len(sentences), draw.randint(2, 4))
    kept = [0] if chance < 0.32 else sorted(draw.sample(range(len(sentences)), count))
    document = replace(example.document, sentences=[sentences[index] for index in kept])
    return replace(example, document=document)

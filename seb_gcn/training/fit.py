"""Train SEB-GCN on parsed documents, so that it works with any of its parts off."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from seb_gcn.graphs.corpus import build_graphs
from seb_gcn.model.encoder import Encoder
from seb_gcn.model.gcn import spell
from seb_gcn.model.network import Network, Sizes
from seb_gcn.parts import VARIANTS, Parts, every_setting, parts_on
from seb_gcn.training.examples import Example, mean_loss, shuffled_batches
from seb_gcn.training.loop import Watch, run_steps
from seb_gcn.training.optimiser import Optimiser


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
    max_terms: int = 300_000  # in the lexicon
    c: float = 0.5  # its SVM's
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


def fit(
    network: Network,
    examples: Sequence[Example],
    training: Training,
    checkpoint: Path | None = None,
    watch: Watch | None = None,
    cropped: bool = True,  # whether articles are cut down afresh in each epoch
) -> None:
    device = network.gcns.memory.device
    draw = random.Random(training.seed)
    whole = parts_on(training.without)
    settings = every_setting(whole)
    variants = [on for on in VARIANTS.values() if on <= whole] or [whole]
    steps: list[list[tuple[Example, Parts]]] = []
    for batch in shuffled_batches(examples, training.batch, training.epochs, draw, cropped):
        reduced = draw.choice(variants if draw.random() < 0.2 else settings)
        on = whole if draw.random() < training.whole_share else reduced
        steps.append([(example, on) for example in batch])

    def loss_of(step: Sequence[tuple[Example, Parts]]) -> torch.Tensor:
        batch, on = [example for example, _ in step], step[0][1]
        logits = network([example.document for example in batch], on).logits
        return mean_loss(logits, batch, training.smoothing)

    named = network.named_parameters()
    others = [weight for name, weight in named if not name.startswith(("encoder.", "gcns.memory"))]
    groups = [
        (list(network.encoder.parameters()), training.encoder_rate),
        ([network.gcns.memory], training.memory_rate),
        (others, training.rate),
    ]
    run_steps(network, Optimiser(groups, device), steps, loss_of, checkpoint, watch)

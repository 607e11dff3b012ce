"""Give SEB-GCN its lexicon, and settle how much say that has beside the rest."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from scipy.optimize import minimize

from seb_gcn.model.network import Network
from seb_gcn.parts import GRAPHS, Parts
from seb_gcn.training.examples import Example, label_losses
from seb_gcn.training.fit import Training
from seb_gcn.training.lexicon import Terms, louder
from seb_gcn.training.measure import logits_of

USUAL = 3.0  # logits for each unit of the SVM's margin


def add_lexicon(
    network: Network,
    examples: Sequence[Example],
    training: Training,
    tick: Callable[[], object] = int,
) -> None:
    if graphs := [graph for graph in GRAPHS if graph not in training.without]:
        terms = Terms(examples, graphs, network.sizes.classes)
        lexicon = terms.fit(terms.most_telling(training.max_terms, tick), training.c, tick=tick)
        network.lexicon = louder(lexicon, USUAL)


def weigh_lexicon(network: Network, dev: Sequence[Example], on: Parts) -> None:
    """Scale it so that the dev labels are likeliest. A few rows cannot move it far."""
    if not (lexicon := network.lexicon):
        return
    documents, labels = [each.document for each in dev], [each.labels for each in dev]
    votes = torch.stack([lexicon.votes(documents, graph) for graph in GRAPHS if graph in on]).sum(0)
    rest = logits_of(network, dev, on) - votes

    def loss(logs: np.ndarray) -> float:
        sharpness, say = np.exp(logs).tolist()
        losses = label_losses((sharpness * (rest + say * votes)).double(), labels)
        return float(losses.sum()) + 5 * float(logs @ logs)

    best = minimize(loss, np.zeros(2), method="Powell", bounds=[(-3, 3)] * 2)
    network.lexicon = louder(lexicon, np.exp(best.x[1]))

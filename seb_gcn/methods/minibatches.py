"""Train a plain network on the same crops and batches as SEB-GCN."""

import random
from collections.abc import Iterable, Sequence

import torch

from seb_gcn.model.predictor import Predictor
from seb_gcn.parts import EVERYTHING
from seb_gcn.training.course import Course
from seb_gcn.training.examples import Example, mean_loss, shuffled_batches
from seb_gcn.training.fit import Training
from seb_gcn.training.loop import run_steps
from seb_gcn.training.optimiser import Optimiser


def fit_plainly(
    network: Predictor,
    course: Course,
    training: Training,
    rates: Iterable[tuple[Iterable[torch.nn.Parameter], float]],
) -> None:
    draw = random.Random(training.seed)
    steps = list(shuffled_batches(course.train, training.batch, training.epochs, draw))

    def loss_of(batch: Sequence[Example]) -> torch.Tensor:
        logits = network.logits([example.document for example in batch], EVERYTHING)
        return mean_loss(logits, batch, training.smoothing)

    with course.watching(network) as watched:
        run_steps(network, Optimiser(rates, course.device), steps, loss_of, *watched)

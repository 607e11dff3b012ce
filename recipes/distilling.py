"""Teach a compact encoder to give the large one's output for each token. It sees no labels."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from recipes.command import cached
from seb_gcn.devices import mixed_precision
from seb_gcn.model.encoder import Encoder
from seb_gcn.text.tokens import by_length
from seb_gcn.training.loop import run_steps
from seb_gcn.training.optimiser import Optimiser

SAMPLED = 20  # one batch in so many sets the targets' scale and the head's start
log = logging.getLogger(__name__)


def teacher_numbers(student: Encoder, teacher: Encoder) -> torch.Tensor:
    """The teacher's number for each of the student's tokens."""
    numbers = {token: number for number, token in enumerate(teacher.tokenizer.vocabulary)}
    kept = [numbers[token] for token in student.tokenizer.vocabulary]
    return torch.tensor(kept, device=teacher.embeddings.device)


def distil(
    student: Encoder, teacher: Encoder, sentences: Sequence[list[str]], epochs: int, cache: Path
) -> None:
    device, tokenizer = teacher.embeddings.device, student.tokenizer
    groups = by_length([tokenizer.length(words) for words in sentences], 1024)
    batches = [tokenizer.pack([sentences[index] for index in group], device) for group in groups]
    kept = teacher_numbers(student, teacher)
    shown = [(kept[batch.ids], batch.mask) for batch in batches]
    states = teacher_states(teacher.transformer, shown, cache)
    sample = torch.cat(states[::SAMPLED]).float()
    spread, centre = torch.std_mean(sample, dim=0)

    def read(index: int, hidden: float) -> torch.Tensor:
        ids, mask, *_ = batches[index].hiding(hidden, tokenizer.masked)
        with mixed_precision(device):
            output: torch.Tensor = student.transformer(ids, mask).last_hidden_state
        return output[mask].float()

    head = torch.nn.Linear(student.width, len(centre)).to(device)
    with torch.no_grad():  # a random head would first undo what the student already knows
        ours = torch.cat([read(index, 0) for index in range(0, len(batches), SAMPLED)])
        ridge = ours.T @ ours + 0.01 * len(ours) * torch.eye(student.width, device=device)
        head.weight.copy_(torch.linalg.solve(ridge, ours.T @ ((sample - centre) / spread)).T)

    def loss_of(step: Sequence[int]) -> torch.Tensor:
        (index,) = step
        # A masked character must be worked out from its context, which the teacher saw whole.
        with mixed_precision(device):
            guess = head(read(index, 0.05)).float()
        return torch.nn.functional.mse_loss(guess, (states[index] - centre) / spread)

    shuffler = np.random.default_rng(0)
    steps = [[int(i)] for _ in range(epochs) for i in shuffler.permutation(len(batches))]
    network = torch.nn.ModuleList([student, head])
    optimiser = Optimiser([(network.parameters(), 1.5e-3)], device)
    run_steps(network, optimiser, steps, loss_of, cache / "student.pt")


@torch.no_grad()
def teacher_states(
    teacher: torch.nn.Module, batches: list[tuple[torch.Tensor, torch.Tensor]], cache: Path
) -> list[torch.Tensor]:
    """Return the teacher's output for each batch's real tokens. A CPU keeps it on disk too."""
    device = batches[0][0].device

    def work_out(start: int, end: int | None) -> list[torch.Tensor]:
        with mixed_precision(device):
            chosen = batches[start:end]
            return [teacher(ids, mask).last_hidden_state[mask].half() for ids, mask in chosen]

    if device.type == "cuda":
        return work_out(0, None)
    states: list[torch.Tensor] = []
    for start in range(0, len(batches), 100):
        log.info("teacher: batch %d of %d", start, len(batches))
        states += cached(cache / f"states-{start}.pickle", partial(work_out, start, start + 100))
    return states

"""Teach a compact encoder to give the large one's output for each token. It sees no labels."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from seb_gcn.devices import fast_dtype, mixed_precision
from seb_gcn.disk import replacing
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
    sample = torch.cat(states[::SAMPLED]).float().to(device)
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
        return torch.nn.functional.mse_loss(guess, (states[index].to(device) - centre) / spread)

    shuffler = np.random.default_rng(0)
    steps = [[int(i)] for _ in range(epochs) for i in shuffler.permutation(len(batches))]
    network = torch.nn.ModuleList([student, head])
    optimiser = Optimiser([(network.parameters(), 1.5e-3)], device)
    run_steps(network, optimiser, steps, loss_of, cache / "student.pt")


@torch.no_grad()
def teacher_states(
    teacher: torch.nn.Module, batches: list[tuple[torch.Tensor, torch.Tensor]], cache: Path
) -> list[torch.Tensor]:
    """Return the teacher's output for the real tokens of each batch, kept on disk in shards."""
    device = batches[0][0].device
    if fast_dtype(device) == torch.float32:  # int8 is half as fast again, and close enough
        scheme = torch.ao.quantization.per_channel_dynamic_qconfig
        teacher = torch.ao.quantization.quantize_dynamic(teacher, {torch.nn.Linear: scheme})
    states: list[torch.Tensor] = []
    for start in range(0, len(batches), 100):
        shard = cache / f"teacher-{start}.pt"
        if not shard.exists():
            log.info("teacher: batch %d of %d", start, len(batches))
            with mixed_precision(device):
                fresh = [
                    teacher(ids, mask).last_hidden_state[mask].half().cpu()
                    for ids, mask in batches[start : start + 100]
                ]
            with replacing(shard) as partial, partial.open("wb") as file:
                torch.save(fresh, file)
        states += torch.load(shard, weights_only=True)
    return states

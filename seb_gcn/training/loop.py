"""The resumable training loop."""

import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from seb_gcn.devices import Shrinker
from seb_gcn.disk import replacing
from seb_gcn.training.optimiser import Optimiser

type Watch = Callable[[int, int, torch.Tensor], bool]  # step, steps, loss; false to stop early
log = logging.getLogger(__name__)
REPORT_EVERY = 30  # seconds, and a checkpoint with each


def run_steps[Item](
    network: torch.nn.Module,
    optimiser: Optimiser,
    steps: Sequence[Sequence[Item]],
    loss_of: Callable[[Sequence[Item]], torch.Tensor],
    checkpoint: Path | None = None,
    watch: Watch | None = None,
) -> None:
    """Take one update for each of `steps`, going on from `checkpoint` if that file exists."""
    device = next(network.parameters()).device
    done = 0
    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, map_location=device, weights_only=True)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["done"]

    def gradients(pieces: Sequence[Sequence[Item]]) -> torch.Tensor:
        network.zero_grad()
        total = torch.zeros((), device=device)
        for piece in pieces:
            loss = loss_of(piece) * len(piece) / sum(map(len, pieces))
            optimiser.backward(loss)
            total += loss.detach()
        return total

    network.train()
    shrinker = Shrinker()
    losses, reported = [], time.monotonic()
    for number in range(done + 1, len(steps) + 1):
        torch.manual_seed(number)  # so that a resumed run draws the same noise
        losses.append(shrinker.run(gradients, steps[number - 1]))
        optimiser.step(number / (len(steps) + 1))
        if watch and not watch(number, len(steps), losses[-1]):
            break
        if number == len(steps) or time.monotonic() - reported > REPORT_EVERY:
            log.info("step %d of %d, loss %.4f", number, len(steps), torch.stack(losses).mean())
            losses, reported = [], time.monotonic()
            if checkpoint:
                state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
                with replacing(checkpoint) as partial, partial.open("wb") as file:
                    torch.save({**state, "done": number}, file)
    network.eval()

"""One optimiser for every network that we train."""

from collections.abc import Iterable
from typing import Any

import torch

from seb_gcn.devices import fast_dtype

WARM_UP = 0.04  # share of the steps


class Optimiser:
    """Fused AdamW with clipping, and a learning rate that warms up and then falls to zero."""

    def __init__(
        self,
        groups: Iterable[tuple[Iterable[torch.nn.Parameter], float]],
        device: torch.device,
        plain: bool = False,  # Adam at a steady rate instead, as the graph papers have it
    ) -> None:
        self.plain = plain
        self.adam = torch.optim.AdamW(
            [{"params": list(weights), "peak": rate} for weights, rate in groups],
            betas=(0.9, 0.999 if plain else 0.98),
            weight_decay=0.0 if plain else 0.01,
            fused=True,
        )
        self.scaler = torch.amp.GradScaler(device.type, enabled=fast_dtype(device) == torch.float16)

    def backward(self, loss: torch.Tensor) -> None:
        torch.autograd.backward(self.scaler.scale(loss))

    def step(self, progress: float) -> None:
        """Update the weights, `progress` (0 to 1) of the way through training."""
        groups = self.adam.param_groups
        share = 1 if self.plain else min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
        for group in groups:
            group["lr"] = group["peak"] * share
        self.scaler.unscale_(self.adam)
        torch.nn.utils.clip_grad_norm_([p for group in groups for p in group["params"]], 1.0)
        self.scaler.step(self.adam)
        self.scaler.update()

    def state_dict(self) -> dict[str, Any]:
        return {"adam": self.adam.state_dict(), "scaler": self.scaler.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.adam.load_state_dict(state["adam"])
        self.scaler.load_state_dict(state["scaler"])

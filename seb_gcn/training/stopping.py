"""Score the network on dev rows as it trains, keep its best weights, and stop when they stay so."""

import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from seb_gcn.disk import replacing
from seb_gcn.model.network import Network
from seb_gcn.parts import Parts
from seb_gcn.training.evaluation import score
from seb_gcn.training.fit import Example, label_losses
from seb_gcn.training.measure import logits_at

CHECKS = 20  # in a full run
PATIENCE = 8  # checks with no better F1
Point = dict[str, float]  # step, seconds, loss, dev_loss and dev_f1


class EarlyStopping:
    """A watcher for `run_steps`. Its state is in `folder`, so a resumed run ends the same way."""

    def __init__(
        self,
        network: Network,
        dev: Sequence[Example],
        on: Parts,
        folder: Path,
        report: Callable[[int, int, list[Point]], object],
    ) -> None:
        self.network, self.dev, self.on, self.folder, self.report = network, dev, on, folder, report
        self._path = folder / "curve.json"
        self.curve: list[Point] = json.loads(self._path.read_bytes()) if self._path.exists() else []
        self._started = time.monotonic() - (self.curve[-1]["seconds"] if self.curve else 0)
        self._losses: list[torch.Tensor] = []

    def __call__(self, step: int, steps: int, loss: torch.Tensor) -> bool:
        """Return whether to go on."""
        self._losses.append(loss)
        if step * CHECKS // steps > (step - 1) * CHECKS // steps:
            if not self.curve or step > self.curve[-1]["step"]:
                self._check(step)
            self._losses = []
        self.report(step, steps, self.curve)
        return not self.curve or len(self.curve) - 1 - _best(self.curve) < PATIENCE

    def restore_best(self) -> None:
        self.network.load_state_dict(torch.load(self.folder / "best.pt", "cpu", weights_only=True))

    def _check(self, step: int) -> None:
        (logits,) = logits_at(self.network.eval(), self.dev, [self.on])
        self.network.train()
        labels = [example.labels for example in self.dev]
        names = list(map(str, range(logits.shape[1])))
        scores = score(logits.softmax(1).numpy(), [label for (label,) in labels], names)
        self.curve.append(
            {
                "step": step,
                "seconds": round(time.monotonic() - self._started, 1),
                "loss": torch.stack(self._losses).mean().item(),
                "dev_loss": label_losses(logits, labels).mean().item(),
                "dev_f1": scores["macro_f1"],
            }
        )
        if _best(self.curve) == len(self.curve) - 1:
            with replacing(self.folder / "best.pt") as partial, partial.open("wb") as file:
                torch.save(self.network.state_dict(), file)
        with replacing(self._path) as partial:
            partial.write_text(json.dumps(self.curve))


def _best(curve: list[Point]) -> int:
    """The best F1, with loss for ties. Early checks never win: a few dev rows pass by luck."""
    first = min(len(curve), CHECKS // 4) - 1
    return max(range(first, len(curve)), key=lambda n: (curve[n]["dev_f1"], -curve[n]["dev_loss"]))

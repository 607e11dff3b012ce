"""Score the network on dev rows as it trains, keep its best weights, and stop when they stay so."""

import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from seb_gcn.disk import replacing
from seb_gcn.training.evaluation import score
from seb_gcn.training.examples import Example, label_losses

type Point = dict[str, float]  # step, seconds, loss, dev_loss, dev_f1 and dev_accuracy


class Schedule(NamedTuple):
    checks: int = 20  # in a full run
    patience: int = 8  # checks with neither a better score nor a lower loss
    first: int = 5  # earlier checks never win: a few dev rows pass by luck


def dev_scores(logits: torch.Tensor, dev: Sequence[Example]) -> Point:
    labels = [example.labels for example in dev]
    names = list(map(str, range(logits.shape[1])))
    scores = score(logits.softmax(1).numpy(), [label for (label,) in labels], names)
    loss = label_losses(logits, labels).mean().item()
    return {"dev_loss": loss, "dev_f1": scores["macro_f1"], "dev_accuracy": scores["accuracy"]}


def merit(point: Point) -> tuple[float, float]:
    """Accuracy steadies macro F1, which one row of a rare class can move. Loss settles ties."""
    return point["dev_f1"] + point["dev_accuracy"], -point["dev_loss"]


class EarlyStopping:
    """A watcher for `run_steps`. Its state is in `folder`, so a resumed run ends the same way."""

    def __init__(
        self,
        network: torch.nn.Module,
        measure: Callable[[], Point],
        folder: Path,
        report: Callable[[int, int, list[Point]], object],
        schedule: Schedule,
        seconds: float,
    ) -> None:
        self.network, self.measure, self.folder, self.report = network, measure, folder, report
        self.schedule = schedule
        self._path = folder / "curve.json"
        self.curve: list[Point] = json.loads(self._path.read_bytes()) if self._path.exists() else []
        self.started = time.monotonic() - (self.curve[-1]["seconds"] if self.curve else seconds)
        self._losses: list[torch.Tensor] = []

    def __call__(self, step: int, steps: int, loss: torch.Tensor) -> bool:
        """Return whether to go on."""
        self._losses.append(loss)
        checks, patience, _ = self.schedule
        if step * checks // steps > (step - 1) * checks // steps:
            if not self.curve or (step > self.curve[-1]["step"] and self._idle() < patience):
                self._check(step)
            self._losses = []
        self.report(step, steps, self.curve)
        return not self.curve or self._idle() < patience

    @property
    def best(self) -> Point:
        return max(self.curve[min(len(self.curve), self.schedule.first) - 1 :], key=merit)

    def restore_best(self) -> None:
        self.network.load_state_dict(torch.load(self.folder / "best.pt", "cpu", weights_only=True))

    def _idle(self) -> int:
        lowest = min(self.curve, key=lambda point: point["dev_loss"])
        return len(self.curve) - 1 - max(map(self.curve.index, (self.best, lowest)))

    def _check(self, step: int) -> None:
        self.network.eval()
        scores = self.measure()
        self.network.train()
        seconds = round(time.monotonic() - self.started, 1)
        loss = torch.stack(self._losses).mean().item()
        self.curve.append({"step": step, "seconds": seconds, "loss": loss, **scores})
        if self.best is self.curve[-1]:
            with replacing(self.folder / "best.pt") as partial, partial.open("wb") as file:
                torch.save(self.network.state_dict(), file)
        with replacing(self._path) as partial:
            partial.write_text(json.dumps(self.curve))

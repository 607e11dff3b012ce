"""What a method is given to train with: the rows, the settings, a clock and a work folder."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from seb_gcn.model.encoder import Encoder
from seb_gcn.model.predictor import Predictor
from seb_gcn.parts import Parts, parts_on
from seb_gcn.text.document import Document
from seb_gcn.training.examples import Example, label_losses
from seb_gcn.training.loop import Watch
from seb_gcn.training.measure import logits_of
from seb_gcn.training.options import Options
from seb_gcn.training.stopping import EarlyStopping, Point, Schedule, dev_scores, merit

# It is told the stage, what is done and the total, and may raise to stop.
type Report = Callable[[str, int, int, list[Point]], object]
USUAL = Schedule()


@dataclass
class Course:
    train: list[Example]
    dev: list[Example]
    unlabelled: list[Document]  # for a graph, in the transductive setting
    classes: int
    options: Options
    device: torch.device
    folder: Path
    report: Report
    curve: list[Point] = field(default_factory=list)
    best: Point = field(default_factory=dict)  # the point whose weights are kept
    started: float = field(default_factory=time.monotonic)

    @property
    def settings(self) -> dict[str, Any]:
        return self.options.all_settings

    @property
    def on(self) -> Parts:
        return parts_on(self.options.without)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    def encoder(self) -> Encoder:
        return Encoder.load(self.folder / "start" / "encoder")

    def tick(self, done: int = 0, total: int = 1) -> None:
        """Show progress, and let a cancelled job stop."""
        self.report("training", done, total, self.curve)

    @contextmanager
    def watching(
        self,
        network: torch.nn.Module,
        dev_logits: Callable[[], torch.Tensor] | None = None,
        stage: str = "",
        schedule: Schedule = USUAL,
    ) -> Iterator[tuple[Path, Watch]]:
        """Give `run_steps` its checkpoint and watcher, and leave the network at its best."""

        def measure() -> Point:
            if dev_logits:
                return dev_scores(dev_logits().cpu(), self.dev)
            assert isinstance(network, Predictor)
            return dev_scores(logits_of(network, self.dev, self.on), self.dev)

        def report(step: int, steps: int, curve: list[Point]) -> None:
            self.report("training", step, steps, self.curve + curve)

        folder = self.folder / stage
        folder.mkdir(exist_ok=True)
        stopping = EarlyStopping(network, measure, folder, report, schedule, self.seconds)
        yield folder / "checkpoint.pt", stopping
        stopping.restore_best()
        self.curve, self.best = self.curve + stopping.curve, stopping.best
        self.started = stopping.started

    def choose[Candidate: Predictor](
        self, candidates: Sequence[Callable[[], Candidate]]
    ) -> Candidate:
        """Make each in turn, and return the one that does best on the dev rows."""
        sample = self.train[:: 1 + len(self.train) // 500]
        for step, make in enumerate(candidates, 1):
            self.tick(step - 1, len(candidates))
            made = make()
            losses = label_losses(logits_of(made, sample), [each.labels for each in sample])
            point = {"step": step, "seconds": round(self.seconds, 1), "loss": losses.mean().item()}
            self.curve.append(point | dev_scores(logits_of(made, self.dev), self.dev))
            if not self.best or merit(self.curve[-1]) > merit(self.best):
                chosen, self.best = made, self.curve[-1]
        return chosen

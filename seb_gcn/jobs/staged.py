"""What training and comparison jobs share: rows in a work folder, stages, progress and failure."""

import json
import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from seb_gcn.disk import replacing
from seb_gcn.errors import Message
from seb_gcn.jobs.task import Task

STAGES = {
    "waiting": Message("Starting, or waiting for another run", "正在启动或等待其他训练"),
    "loading": Message("Loading the starting weights", "正在加载初始权重"),
    "reading": Message("Cutting the texts into words", "正在分词"),
    "parsing": Message("Parsing", "正在分析句法与语义"),
    "training": Message("Training", "正在训练"),
    "measuring": Message("Calibrating and measuring", "正在校准与评测"),
}


@dataclass(frozen=True)
class Progress:
    stage: str = "waiting"
    done: int = 0
    total: int = 1
    curve: list[dict[str, float]] = field(default_factory=list)
    seconds_left: float | None = None  # in this stage
    run: str = ""  # which of a comparison's runs this is


class _CancelledError(Exception):
    pass


class Reporter:
    """Twice a second: save the progress for the page, and see whether to stop."""

    def __init__(self, job: StagedJob, show: Callable[[Progress], object]) -> None:
        self.job, self.show, self.run = job, show, ""
        self.began: dict[tuple[str, str], tuple[float, int]] = {}
        self.told = 0.0

    def __call__(self, stage: str, done: int, total: int, curve: list[dict[str, float]]) -> None:
        now, key = time.monotonic(), (self.run, stage)
        if key in self.began and now - self.told < 0.5 and done < total:
            return
        if self.job.cancelled:
            raise _CancelledError
        if key not in self.began or done <= self.began[key][1]:
            self.began[key] = now, done  # a stage may count up more than once
        since, first = self.began[key]
        left = (now - since) * (total - done) / (done - first) if done > first else None
        progress, self.told = Progress(stage, done, total, curve, left, self.run), now
        # Windows will not replace a file that the page is reading.
        with suppress(PermissionError), replacing(self.job.work / "progress.json") as partial:
            partial.write_text(json.dumps(asdict(progress)))
        self.show(progress)


class StagedJob(Task, ABC):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.work = folder / "work"

    @classmethod
    def lay_out(cls, folder: Path, rows: Sequence[Any], description: dict[str, Any]) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "work").mkdir(exist_ok=True)
        with replacing(folder / "work" / "rows.json") as partial:
            partial.write_text(json.dumps(rows), "utf-8")
        cls.describe(folder, description)

    @property
    def rows(self) -> list[Any]:
        return list(json.loads((self.work / "rows.json").read_bytes()))

    @property
    @abstractmethod
    def finished(self) -> bool: ...

    @abstractmethod
    def _finish(self, device: str | None, report: Reporter) -> None: ...

    @property
    def done(self) -> int:
        """A number that changes whenever more of the work is saved."""
        with suppress(OSError):
            saved = (*self.work.rglob("checkpoint.pt"), *self.folder.glob("runs/*.json"))
            return max((path.stat().st_mtime_ns for path in saved), default=0)
        return 0

    @property
    def progress(self) -> Progress:
        with suppress(OSError, ValueError):
            return Progress(**json.loads((self.work / "progress.json").read_bytes()))
        return Progress()

    @property
    def failure(self) -> Message | None:
        with suppress(OSError, ValueError):
            return Message(*json.loads((self.folder / "failure.json").read_bytes()))
        return None

    def fail(self, reason: Message) -> None:
        (self.folder / "failure.json").write_text(json.dumps(reason))

    def reopen(self) -> None:
        super().reopen()
        (self.folder / "failure.json").unlink(missing_ok=True)

    def run(self, device: str | None, show: Callable[[Progress], object] = id) -> None:
        """Work, or go on working, until the result is in place or the job is cancelled."""
        if self.cancelled:  # or deleted, in which case locking would make its folder again
            return
        with self.working(), suppress(_CancelledError):
            if not self.finished:
                self._finish(device, Reporter(self, show))
            shutil.rmtree(self.work, ignore_errors=True)

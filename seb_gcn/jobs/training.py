"""A training job: a folder with its rows, its work so far and, in the end, its model."""

import json
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from seb_gcn.disk import replacing
from seb_gcn.errors import Message
from seb_gcn.jobs.task import Task
from seb_gcn.tables.labelled import Labelled
from seb_gcn.training.data import Data
from seb_gcn.training.options import Options

STAGES = {
    "waiting": Message("Starting, or waiting for another run", "正在启动或等待其他训练"),
    "loading": Message("Loading the starting weights", "正在加载初始权重"),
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


class _CancelledError(Exception):
    pass


class TrainingJob(Task):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        with self.description() as saved:
            self.name: str = saved["name"]
            self.options = Options(**saved["options"])
        self.model_folder = folder / "model"
        self._work = folder / "work"

    @classmethod
    def create(cls, folder: Path, name: str, data: Data, options: Options) -> "TrainingJob":
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "work").mkdir(exist_ok=True)
        with replacing(folder / "work" / "rows.json") as partial:
            partial.write_text(json.dumps([data.train, data.dev]), "utf-8")
        cls.describe(folder, {"name": name, "options": asdict(options)})
        return cls(folder)

    @property
    def data(self) -> Data:
        saved = json.loads((self._work / "rows.json").read_bytes())
        train, dev = ([Labelled(*row) for row in rows] for rows in saved)
        return Data(train, dev, [])

    @property
    def finished(self) -> bool:
        return self.model_folder.exists()

    @property
    def done(self) -> int:
        """A number that changes whenever more of the work is saved."""
        with suppress(OSError):
            return (self._work / "checkpoint.pt").stat().st_mtime_ns
        return 0

    @property
    def progress(self) -> Progress:
        with suppress(OSError, ValueError):
            return Progress(**json.loads((self._work / "progress.json").read_bytes()))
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
        """Train, or go on training, until the model is in place or the job is cancelled."""
        from seb_gcn.devices import choose_device
        from seb_gcn.model.saving import save_model
        from seb_gcn.training.card import model_card
        from seb_gcn.training.trainer import train_model

        if self.cancelled:  # or deleted, in which case locking would make its folder again
            return
        with self.working(), suppress(_CancelledError):
            if not self.finished:
                report = _Reporter(self, self._work / "progress.json", show)
                model = train_model(
                    self.data, self.options, choose_device(device), self._work, report
                )
                save_model(model, self._work / "model")
                (self._work / "model" / "README.md").write_text(model_card(model), "utf-8")
                (self._work / "model").rename(self.model_folder)
            shutil.rmtree(self._work, ignore_errors=True)


class _Reporter:
    """Twice a second: save the progress for the page, and see whether to stop."""

    def __init__(self, job: TrainingJob, path: Path, show: Callable[[Progress], object]) -> None:
        self.job, self.path, self.show = job, path, show
        self.began: dict[str, tuple[float, int]] = {}
        self.told = 0.0

    def __call__(self, stage: str, done: int, total: int, curve: list[dict[str, float]]) -> None:
        now = time.monotonic()
        if stage in self.began and now - self.told < 0.5 and done < total:
            return
        if self.job.cancelled:
            raise _CancelledError
        since, first = self.began.setdefault(stage, (now, done))
        left = (now - since) * (total - done) / (done - first) if done > first else None
        progress, self.told = Progress(stage, done, total, curve, left), now
        # Windows will not replace a file that the page is reading.
        with suppress(PermissionError), replacing(self.path) as partial:
            partial.write_text(json.dumps(asdict(progress)))
        self.show(progress)

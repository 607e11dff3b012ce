"""One person's jobs and models, in a folder that only their key names."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import platformdirs

from seb_gcn.catalogue import bundled_models
from seb_gcn.errors import SebGcnError
from seb_gcn.jobs.comparison import ComparisonJob
from seb_gcn.jobs.job import Job, Request
from seb_gcn.jobs.training import TrainingJob
from seb_gcn.tables.labelled import Labelled
from seb_gcn.training.contest import Contest
from seb_gcn.training.data import Data
from seb_gcn.training.options import Options

KINDS: dict[str, type[Job | TrainingJob | ComparisonJob]] = {
    "jobs": Job,
    "models": TrainingJob,
    "comparisons": ComparisonJob,
}
_KEY = re.compile(r"[0-9a-f]{32}")


def home() -> Path:
    return Path(os.environ.get("SEB_GCN_HOME") or platformdirs.user_data_path("seb-gcn", False))


def valid_key(key: str | None) -> str:
    """The given key if we could have made it, else a new one."""
    return key if key and _KEY.fullmatch(key) else secrets.token_hex(16)


class Workspace:
    def __init__(self, key: str | None) -> None:
        """With no key, this is the workspace of whoever runs the app for themselves."""
        self.folder = home() / "workspaces" / (valid_key(key) if key else "local")

    def job_folders(self, kind: str = "jobs") -> dict[str, Path]:
        """By name, newest first. A name starts with the job's time of creation."""
        found = sorted(self.folder.glob(f"{kind}/*/job.json"), reverse=True)
        return {path.parent.name: path.parent for path in found}

    def trainings(self) -> dict[str, TrainingJob]:
        """A finished one holds its model."""
        return self._readable("models", TrainingJob)

    def comparisons(self) -> dict[str, ComparisonJob]:
        return self._readable("comparisons", ComparisonJob)

    def _readable[Opened](self, kind: str, opened: Callable[[Path], Opened]) -> dict[str, Opened]:
        found = {}
        for name, folder in self.job_folders(kind).items():
            with suppress(SebGcnError):
                found[name] = opened(folder)
        return found

    def add_job(self, request: Request, own_model: Path | None = None) -> Job:
        """Make a job with its own copy of the input and of a user's model, which may be deleted."""
        source = Path(request.input)
        with self._new_folder("jobs") as folder:
            (folder / "input").mkdir(parents=True)
            shutil.copyfile(source, folder / "input" / source.name)
            if own_model:
                shutil.copytree(own_model, folder / "model")
            kept = replace(request, input=f"input/{source.name}", own_model=bool(own_model))
            return Job.create(folder, kept)

    def add_training(self, name: str, data: Data, options: Options) -> TrainingJob:
        name = " ".join(name.split())
        if name in ("", *bundled_models(), *(job.name for job in self.trainings().values())):
            raise SebGcnError(
                "Give the model a name that no other model has.", "请为模型取一个未被使用的名称。"
            )
        with self._new_folder("models") as folder:
            return TrainingJob.create(folder, name, data, options)

    def add_comparison(
        self, name: str, data: Data, test: list[Labelled], contest: Contest
    ) -> ComparisonJob:
        with self._new_folder("comparisons") as folder:
            return ComparisonJob.create(folder, name, data, test, contest)

    @contextmanager
    def _new_folder(self, kind: str) -> Iterator[Path]:
        for private in (home(), self.folder):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = self.folder / kind / f"{time.time_ns() // 10**6}-{secrets.token_hex(4)}"
        try:
            yield folder
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise

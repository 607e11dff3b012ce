"""What labelling and training jobs share: a folder that can be locked, cancelled and deleted."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from seb_gcn.disk import replacing
from seb_gcn.errors import SebGcnError

FORMAT = 1


class Task:
    """A folder counts as a job once it has `job.json`, which is written last."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @staticmethod
    def describe(folder: Path, description: dict[str, Any]) -> None:
        with replacing(folder / "job.json") as partial:
            partial.write_text(json.dumps({"format": FORMAT, **description}), "utf-8")

    @contextmanager
    def description(self) -> Iterator[dict[str, Any]]:
        """Give the saved description; whatever does not fit it counts as damage."""
        name = self.folder.name
        try:
            saved = json.loads((self.folder / "job.json").read_bytes())
            if saved.pop("format") <= FORMAT:
                yield saved
                return
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise SebGcnError(
                f"The job {name} is damaged or was deleted.", f"任务 {name} 已损坏或已被删除。"
            ) from error
        raise SebGcnError(
            f"The job {name} is from a newer version of SEB-GCN. Upgrade to open it.",
            f"任务 {name} 由更新版本的 SEB-GCN 创建，请升级后再打开。",
        )

    @contextmanager
    def working(self) -> Iterator[None]:
        """Held by whoever does the work. The system frees it if they are killed."""
        try:
            held = self.lock(wait=2).acquire()
        except Timeout as error:
            raise SebGcnError("This job is already running.", "此任务已在运行。") from error
        with held:
            yield

    def lock(self, wait: float) -> FileLock:
        return FileLock(self.folder / "running.lock", timeout=wait)

    @property
    def running(self) -> bool:
        try:
            with self.lock(0):
                return False
        except Timeout:
            return True

    @property
    def cancelled(self) -> bool:
        return (self.folder / "cancelled").exists() or not (self.folder / "job.json").exists()

    def cancel(self) -> None:
        (self.folder / "cancelled").touch()

    def reopen(self) -> None:
        (self.folder / "cancelled").unlink(missing_ok=True)


def delete_job(folder: Path) -> None:
    """Remove a job, damaged or not, and its data. A runner stops at its next batch."""
    (folder / "job.json").unlink(missing_ok=True)
    if folder.exists():
        with FileLock(folder / "running.lock"):
            pass
        shutil.rmtree(folder)

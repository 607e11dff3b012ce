"""A labelling job: a folder with its settings in JSON and its results in SQLite."""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from seb_gcn.errors import Message, SebGcnError
from seb_gcn.tables.reader import Layout, Table
from seb_gcn.tables.records import Dialect
from seb_gcn.tables.writer import replacing

FORMAT = 1
_SCHEMA = """
CREATE TABLE results (
    row INTEGER PRIMARY KEY,  -- from 0, with no gaps
    label TEXT, confidence REAL, note TEXT NOT NULL, probabilities BLOB,
    excerpt TEXT NOT NULL, day TEXT
);
CREATE TABLE corrections (row INTEGER PRIMARY KEY, label TEXT NOT NULL);
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
"""


@dataclass(frozen=True)
class Request:
    """What a job was asked to do. It never changes."""

    input: str  # a path, from the job's folder
    layout: Layout
    text_columns: list[str]
    date_column: str | None
    model: str
    without: list[str]
    language: str  # of the notes
    stamp: str = ""  # of an input that lives outside the job: its size and time of change


class Job:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            saved = json.loads((folder / "job.json").read_bytes())
            newer = saved.pop("format") > FORMAT
            if not newer:
                layout = saved.pop("layout")
                layout["dialect"] = Dialect(**layout["dialect"])
                self.request = Request(layout=Layout(**layout), **saved)
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise SebGcnError(
                f"The job {folder.name} is damaged or was deleted.",
                f"任务 {folder.name} 已损坏或已被删除。",
            ) from error
        if newer:
            raise SebGcnError(
                f"The job {folder.name} is from a newer version of SEB-GCN. Upgrade to open it.",
                f"任务 {folder.name} 由更新版本的 SEB-GCN 创建，请升级后再打开。",
            )
        self.table = Table(folder / self.request.input, self.request.layout)
        self.total = self.request.layout.rows

    @classmethod
    def create(cls, folder: Path, request: Request) -> "Job":
        """A folder counts as a job once it has `job.json`, which is written last."""
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "results.sqlite").unlink(missing_ok=True)
        with _connect(folder, "rwc") as database:
            database.executescript(_SCHEMA)
        with replacing(folder / "job.json") as partial:
            partial.write_text(json.dumps({"format": FORMAT, **asdict(request)}), "utf-8")
        return cls(folder)

    @contextmanager
    def database(self) -> Iterator[sqlite3.Connection]:
        """One transaction: all of it is saved, or none."""
        with _connect(self.folder, "rw") as database:
            yield database

    def query(self, sql: str, *values: object) -> list[Any]:
        with self.database() as database:
            return database.execute(sql, values).fetchall()

    def fact(self, name: str) -> Any:
        found = self.query("SELECT value FROM facts WHERE name = ?", name)
        return json.loads(found[0][0]) if found else None

    def record(self, name: str, value: object) -> None:
        self.query("REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))

    @property
    def done(self) -> int:
        return int(self.query("SELECT coalesce(max(row) + 1, 0) FROM results")[0][0])

    @property
    def finished(self) -> bool:
        return self.done == self.total

    @property
    def failure(self) -> Message | None:
        saved = self.fact("failure")
        return Message(*saved) if saved else None

    def lock(self, wait: float) -> FileLock:
        """Held by whoever is labelling. The system frees it if they are killed."""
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
        self.record("failure", None)


def delete_job(folder: Path) -> None:
    """Remove a job, damaged or not, and its data. A runner stops at its next batch."""
    (folder / "job.json").unlink(missing_ok=True)
    if folder.exists():
        with FileLock(folder / "running.lock"):
            pass
        shutil.rmtree(folder)


@contextmanager
def _connect(folder: Path, mode: str) -> Iterator[sqlite3.Connection]:
    address = f"{(folder / 'results.sqlite').absolute().as_uri()}?mode={mode}"
    try:
        with closing(sqlite3.connect(address, timeout=30, uri=True)) as database, database:
            yield database
    except sqlite3.DatabaseError as error:
        raise SebGcnError(
            f"The job's results could not be read or saved ({error}). What was saved is kept.",
            f"无法读取或保存任务结果（{error}）。此前保存的内容不受影响。",
        ) from error

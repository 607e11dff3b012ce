"""A labelling job: a folder with its settings in JSON and its results in SQLite."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from seb_gcn.errors import Message, SebGcnError
from seb_gcn.jobs.task import Task
from seb_gcn.tables.reader import Layout, Table
from seb_gcn.tables.records import Dialect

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
    own_model: bool = False  # if so, `model` is only its name, and the job holds a copy


class Job(Task):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        with self.description() as saved:
            layout = saved.pop("layout")
            layout["dialect"] = Dialect(**layout["dialect"])
            self.request = Request(layout=Layout(**layout), **saved)
        self.table = Table(folder / self.request.input, self.request.layout)
        self.total = self.request.layout.rows
        self.model = str(folder / "model") if self.request.own_model else self.request.model

    @classmethod
    def create(cls, folder: Path, request: Request) -> Job:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "results.sqlite").unlink(missing_ok=True)
        with _connect(folder, "rwc") as database:
            database.executescript(_SCHEMA)
        cls.describe(folder, asdict(request))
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

    def fail(self, reason: Message) -> None:
        self.record("failure", reason)

    def reopen(self) -> None:
        super().reopen()
        self.record("failure", None)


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

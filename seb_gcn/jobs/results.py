"""A job's results: review, correct, count and export them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from seb_gcn.jobs.job import Job
from seb_gcn.jobs.runner import text_indices
from seb_gcn.tables.cells import Row, row_text
from seb_gcn.tables.labelled import Labelled
from seb_gcn.tables.writer import Added, write_table

_JOINED = "results LEFT JOIN corrections USING (row)"
_FINAL = "coalesce(corrections.label, results.label)"
_PAGE = 2000  # rows in one read, so that an export never holds up a correction


@dataclass(frozen=True)
class Filter:
    topics: tuple[str, ...] = ()  # the model's; none means all
    lowest: float = 0.0
    highest: float = 1.0
    flagged_only: bool = False

    def sql(self) -> tuple[str, list[object]]:
        where = "coalesce(confidence, 0) BETWEEN ? AND ?" + " AND note != ''" * self.flagged_only
        if self.topics:
            where += f" AND results.label IN ({', '.join('?' * len(self.topics))})"
        return where, [self.lowest, self.highest, *self.topics]


def added_columns(labels: Sequence[str], reviewed: bool) -> Added:
    human: Added = {"corrected_label": str, "final_label": str} if reviewed else {}
    ours: Added = {"confidence": float, "needs_review": bool, "note": str}
    return {"predicted_label": str, **human, **ours, **{f"p_{label}": float for label in labels}}


def export(job: Job, path: Path, reviewed: bool = False) -> None:
    """Write a finished job. With `reviewed`, people's corrections go beside the model's labels."""
    labels = job.fact("model")["labels"]

    def values() -> Iterator[Row]:
        for start in range(0, job.total, _PAGE):
            for label, correction, confidence, note, packed in job.query(
                f"SELECT results.label, corrections.label, confidence, note, probabilities "
                f"FROM {_JOINED} WHERE row >= ? ORDER BY row LIMIT {_PAGE}",
                start,
            ):
                human = [correction, correction or label] if reviewed else []
                chances = [None] * len(labels)
                if packed:
                    chances = np.frombuffer(packed, "<f4").astype(float).round(6).tolist()
                    confidence = max(chances)
                yield [label, *human, confidence, bool(note), note, *chances]

    write_table(job.table, added_columns(labels, reviewed), values(), path)


def count(job: Job, chosen: Filter) -> int:
    where, values = chosen.sql()
    return int(job.query(f"SELECT count(*) FROM results WHERE {where}", *values)[0][0])


def least_sure(job: Job, chosen: Filter, start: int, size: int) -> list[Any]:
    """Rows of `(row, excerpt, label, correction, confidence, note)`; unlabelled ones come last."""
    where, values = chosen.sql()
    return job.query(
        f"SELECT row, excerpt, results.label, corrections.label, confidence, note FROM {_JOINED} "
        f"WHERE {where} ORDER BY confidence IS NULL, confidence, row LIMIT ? OFFSET ?",
        *values,
        size,
        start,
    )


def correct(job: Job, labels: Mapping[int, str | None]) -> None:
    """Save corrections by row; `None` takes one back. Other rows are left as they are."""
    with job.database() as database:
        for row, label in labels.items():
            database.execute("DELETE FROM corrections WHERE row = ?", (row,))
            if label:
                database.execute("INSERT INTO corrections VALUES (?, ?)", (row, label))


def full_text(job: Job, row: int) -> str:
    return row_text(next(islice(job.table.rows(), row, None)), text_indices(job))


def reviewed_rows(job: Job, with_flagged: bool) -> list[Labelled]:
    """A finished job's texts with their final labels, to train on."""
    wanted = "1" if with_flagged else "note = '' OR corrections.label NOT NULL"
    labels = dict(job.query(f"SELECT row, {_FINAL} FROM {_JOINED} WHERE {wanted}"))
    columns = text_indices(job)
    rows = enumerate(job.table.rows())
    return [Labelled(row_text(row, columns), labels[at]) for at, row in rows if labels.get(at)]


def totals(job: Job) -> dict[str, int]:
    (found,) = job.query(
        "SELECT count(results.label), total(note != ''), count(*) - count(results.label), "
        f"count(corrections.label) FROM {_JOINED}"
    )
    return dict(
        zip(("labelled", "flagged", "unlabelled", "corrected"), map(int, found), strict=True)
    )


def by_topic(job: Job) -> list[tuple[str, int]]:
    return job.query(
        f"SELECT {_FINAL} AS topic, count(*) FROM {_JOINED} WHERE topic NOT NULL GROUP BY 1"
    )


def by_confidence(job: Job, bins: int) -> list[tuple[int, bool, int]]:
    """Rows of `(bin, flagged, count)`."""
    return job.query(
        f"SELECT min(CAST(confidence * {bins} AS INTEGER), {bins - 1}), note != '', count(*) "
        "FROM results WHERE confidence NOT NULL GROUP BY 1, 2"
    )


def by_day(job: Job) -> list[tuple[str, str, int]]:
    return job.query(
        f"SELECT day, {_FINAL} AS topic, count(*) FROM {_JOINED} "
        "WHERE day NOT NULL AND topic NOT NULL GROUP BY 1, 2"
    )

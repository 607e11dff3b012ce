"""The one job runner. Each batch is one transaction, so a killed job goes on where it stopped."""

import shutil
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice

from seb_gcn.catalogue import describe_model
from seb_gcn.errors import Message, SebGcnError
from seb_gcn.jobs.job import Job
from seb_gcn.jobs.labeller import Labeller, Verdict
from seb_gcn.tables.cells import as_day, row_text

EXCERPT = 120  # characters kept for the review table
SPILLED = Message(
    "This row has more cells than the header, so its text may have been split at a delimiter.",
    "此行的单元格多于表头，文本可能在分隔符处被拆开了。",
)


def text_indices(job: Job) -> list[int]:
    return [job.request.layout.columns.index(name) for name in job.request.text_columns]


def run_job(job: Job, labeller: Labeller, report: Callable[[int], object] = int) -> None:
    """Label the rows that are left, unless the job is cancelled. `report` gets the rows done."""
    if job.cancelled:  # or deleted, in which case locking would make its folder again
        return
    with job.working():
        if not job.finished:
            _adopt_model(job)
            _label_rest(job, labeller, report)
        if job.finished and job.request.own_model:
            shutil.rmtree(job.model, ignore_errors=True)


def _adopt_model(job: Job) -> None:
    """One result never mixes two models: if an upgrade changed the weights, start again."""
    model = describe_model(job.model)
    if job.fact("model") != model:
        job.query("DELETE FROM results")
        job.record("model", model)


def _label_rest(job: Job, labeller: Labeller, report: Callable[[int], object]) -> None:
    done = first = job.done
    columns, date = text_indices(job), job.request.date_column
    day_column = job.request.layout.columns.index(date) if date else None
    waiting: deque[tuple[str, str | None, bool]] = deque()

    def texts() -> Iterator[str]:
        for row in islice(job.table.rows(), first, None):
            text = row_text(row, columns)
            day = None if day_column is None else as_day(row[day_column])
            spilled = any(row[job.request.layout.named :])
            waiting.append((" ".join(text[:EXCERPT].split()), day, spilled))
            yield text

    def result(row: int, verdict: Verdict) -> tuple[object, ...]:
        excerpt, day, spilled = waiting.popleft()
        if spilled and verdict.label:
            verdict = verdict._replace(note=SPILLED.say(job.request.language))
        return row, *verdict, excerpt, day

    report(done)
    started = time.monotonic()
    for verdicts in labeller(texts()):
        if job.cancelled:
            return
        rows = [result(row, verdict) for row, verdict in enumerate(verdicts, done)]
        with job.database() as database:
            database.executemany("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        done += len(rows)
        job.record("rows_a_second", (done - first) / max(time.monotonic() - started, 1e-3))
        report(done)
    if done < job.total:
        raise SebGcnError("The input changed while it was read.", "输入文件在读取过程中被改动。")

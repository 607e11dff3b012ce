"""Run the app's jobs away from its pages. `python -m` on this module is the worker process."""

import gc
import logging
import os
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

import seb_gcn
from seb_gcn.errors import SebGcnError, explain_failure
from seb_gcn.jobs.job import Job
from seb_gcn.jobs.labeller import local_labeller
from seb_gcn.jobs.runner import run_job
from seb_gcn.jobs.staged import StagedJob
from seb_gcn.jobs.workspace import KINDS, home

if TYPE_CHECKING:
    from seb_gcn.classifier import Classifier

SMALL_JOB = 500  # rows: these are done before a new process could load the model
TRIES = 3  # starts that get no further, before we leave a job for the user to resume

type Load = Callable[[str], Classifier]  # a bundled model, from the pages' cache
_threads: dict[Path, threading.Thread] = {}
_starts: Counter[tuple[Path, int]] = Counter()
_guard = threading.Lock()


def keep_running(job: Job | StagedJob, load: Load, device: str) -> bool:
    """Start the job if it should be running and is not, as after a kill. Return whether it runs."""
    with _guard:
        thread = _threads.get(job.folder)
        if job.finished or job.cancelled or job.failure:
            return False
        if (thread and thread.is_alive()) or job.running:
            return True
        attempt = job.folder, job.done
        if _starts[attempt] >= TRIES:
            return False
        _starts[attempt] += 1
        if isinstance(job, Job) and job.total <= SMALL_JOB:
            thread = threading.Thread(target=_work, args=(job, load, device), daemon=True)
        else:
            kind = next(name for name, opened in KINDS.items() if isinstance(job, opened))
            command = [sys.executable, "-m", __name__, kind, str(job.folder.absolute()), device]
            # From the package's parent, so that a checkout works without being installed.
            place = {"cwd": Path(seb_gcn.__file__).parents[1]}
            thread = threading.Thread(
                target=subprocess.run, args=(command,), kwargs=place, daemon=True
            )
        _threads[job.folder] = thread
        thread.start()
        return True


def resume(job: Job | StagedJob) -> None:
    job.reopen()
    del _starts[job.folder, job.done]


def _work(job: Job | StagedJob, load: Load | None, device: str) -> None:
    try:
        if isinstance(job, StagedJob):
            job.run(device)
        else:
            if load and not job.request.own_model:
                model = load(job.model)
            else:
                model = seb_gcn.load(job.model, device)
            run_job(job, local_labeller(model, job.request))
    except Exception as error:
        if not job.cancelled and not job.running:
            if not isinstance(error, SebGcnError | OSError):
                logging.getLogger(__name__).exception("Job %s failed", job.folder.name)
            with suppress(SebGcnError, OSError):  # on a full disk, not even the reason can be saved
                job.fail(explain_failure(error))


def _main(kind: str, folder: str, device: str) -> None:
    """Labelling jobs take turns, as do the others. The pages have first call on the CPU."""
    if hasattr(os, "nice"):
        os.nice(10)
    gc.set_threshold(200_000)  # as in the command line
    job = KINDS[kind](Path(folder))
    queue = "label" if isinstance(job, Job) else "train"
    while not job.cancelled:
        with suppress(Timeout), FileLock(home() / f"{queue}.lock", timeout=1):
            _work(job, None, device)
            return


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, SebGcnError):
        _main(*sys.argv[1:])

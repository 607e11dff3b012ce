"""`seb-gcn label`: a job that lives beside its output until that is written."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout, suppress
from pathlib import Path

from tqdm import tqdm

import seb_gcn
from seb_gcn.catalogue import bundled_models, describe_model, find_model
from seb_gcn.errors import SebGcnError
from seb_gcn.jobs.cluster import cluster_labeller
from seb_gcn.jobs.job import Job, Request
from seb_gcn.jobs.labeller import local_labeller
from seb_gcn.jobs.results import added_columns, export, totals
from seb_gcn.jobs.runner import run_job
from seb_gcn.jobs.task import delete_job
from seb_gcn.tables.reader import open_table
from seb_gcn.tables.writer import check_output


def label_file(options: Namespace) -> None:
    source, output = options.input.absolute(), options.output.absolute()
    model = options.model if options.model in bundled_models() else str(find_model(options.model))
    table = open_table(source, options.sheet, options.header_row, options.max_unpacked)
    columns = table.find_columns(options.text_column)
    check_output(table, added_columns(describe_model(model)["labels"], False), output)
    without = sorted(set(options.without))
    request = Request(
        str(source), table.layout, columns, None, model, without, "en", _stamp(source)
    )
    _tell(f"{table.layout.rows:,} rows; reading the text in: {', '.join(columns)}")

    with redirect_stdout(sys.stderr):  # Ray prints
        if options.ray:
            labeller = cluster_labeller(options.ray, request, options.device)
        else:
            labeller = local_labeller(seb_gcn.load(model, options.device), request)
        job = _job_for(output.with_name(f".{output.name}.job"), request)
        if job.done:
            _tell(f"Resuming after row {job.done:,}.")
        with tqdm(total=job.total, initial=job.done, unit=" rows", mininterval=1) as bar:
            run_job(job, labeller, lambda done: bar.update(done - bar.n))
    if _stamp(source) != request.stamp:
        raise SebGcnError("The input changed while it was read.", "输入文件在读取过程中被改动。")
    export(job, output)
    counts = totals(job)
    delete_job(job.folder)
    _tell("{labelled:,} labelled, {unlabelled:,} not; {flagged:,} need review.".format(**counts))
    print(options.output)


def _job_for(folder: Path, request: Request) -> Job:
    """The interrupted job, if it was for this very request; otherwise a new one."""
    earlier = None
    with suppress(SebGcnError):
        earlier = Job(folder)
    if earlier and earlier.running:
        raise SebGcnError("Another run is writing this output.", "另一个进程正在写入此输出文件。")
    if earlier and earlier.request == request:
        return earlier
    delete_job(folder)
    return Job.create(folder, request)


def _stamp(path: Path) -> str:
    about = path.stat()
    return f"{about.st_size}-{about.st_mtime_ns}"


def _tell(news: str) -> None:
    print(news, file=sys.stderr)

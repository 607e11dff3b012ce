"""`seb_gcn.compare` and `seb-gcn compare`: a comparison job that lives in its output folder."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from seb_gcn.errors import SebGcnError
from seb_gcn.jobs.comparison import ComparisonJob, digest
from seb_gcn.jobs.console import Console, Place, Source, refuse_if_running, starting_weights
from seb_gcn.methods.listing import Value
from seb_gcn.tables.labelled import read_text
from seb_gcn.training.contest import Contest, entrants, installed_methods
from seb_gcn.training.data import prepare
from seb_gcn.training.evaluation import set_exam
from seb_gcn.training.options import COMPACT, Options


def compare(
    rows: Source,
    test: Source,
    output: Place,
    *,
    methods: Iterable[str] = (),
    seeds: int = 1,
    settings: Mapping[str, Value] | None = None,
    transductive: bool = False,
    dev: Source | None = None,
    text_columns: Sequence[str] = (),
    label_column: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    max_rows: int | None = None,
    preset: str = COMPACT,
    encoder: Place | None = None,
    parser: Place | None = None,
    dictionary: Place | None = None,
    epochs: int | None = None,
    device: str | None = None,
    quiet: bool = False,
) -> dict[str, Any]:
    """Train each method on the same rows, score it on `test`, and return the results.

    The same call resumes, and a call with more methods or seeds does only the new runs.
    docs/comparing.md describes the options.
    """
    from seb_gcn.devices import choose_device

    folder, console = (
        Path(output).expanduser().resolve(),
        Console(text_columns, label_column, quiet),
    )
    words = read_text(Path(dictionary)) if dictionary else ""
    base = Options(*starting_weights(preset, encoder, parser), dictionary=words, epochs=epochs)
    names = [methods] if isinstance(methods, str) else list(methods) or installed_methods()
    contest = Contest(entrants(names, base, settings), seeds, transductive)

    given, held = console.read(rows, sheet, header_row), console.read(test)
    data = prepare(given, None if dev is None else console.read(dev), 0, max_rows, held)
    for remark in set_exam(held, data.labels).remarks:
        console.tell(remark.en)
    _check_output(folder, digest([data.train, data.dev, held]))
    choose_device(device)  # refuse a wrong one before anything is written
    name = Path(rows).name if isinstance(rows, str | os.PathLike) else folder.name
    job = ComparisonJob.create(folder, name, data, held, contest)
    console.account(data, job.pending, device)
    with console.bars() as show:
        job.run(device, show)
    return job.results()


def _check_output(folder: Path, rows: str) -> None:
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not (folder / "job.json").is_file() or ComparisonJob(folder).split["digest"] != rows:
        raise SebGcnError(
            f"{folder} holds something other than a comparison on these same rows. "
            "Choose a new or empty folder.",
            f"{folder} 中的内容不是针对这些数据的对比。请选择新的或空的文件夹。",
        )
    refuse_if_running(folder)


def table_lines(results: Mapping[str, Any]) -> Iterator[str]:
    yield "accuracy   95% interval  seeds' sd  precision  recall      F1  train s  texts/s      MB"
    for each in results["methods"]:
        spread = "-" if each["accuracy_sd"] is None else f"{100 * each['accuracy_sd']:.2f}"
        yield (
            "{accuracy:8.2%}{accuracy_low:8.1%} {accuracy_high:6.1%}{spread:>11}"
            "{macro_precision:11.2%}{macro_recall:8.2%}{macro_f1:8.2%}"
            "{seconds_to_converge:9,.0f}{texts_a_second:9,.0f}{megabytes:8.1f}  {name}"
        ).format(spread=spread, **each)

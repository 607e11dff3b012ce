"""`seb_gcn.train` and `seb-gcn train`: a training job that lives beside its output."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import seb_gcn
from seb_gcn.catalogue import MODEL_FILES
from seb_gcn.errors import SebGcnError
from seb_gcn.jobs.console import Console, Place, Source, refuse_if_running, starting_weights
from seb_gcn.jobs.task import delete_job
from seb_gcn.jobs.training import TrainingJob
from seb_gcn.methods.listing import METHODS, SEB_GCN, Value
from seb_gcn.screening import refusal
from seb_gcn.tables.cells import prose
from seb_gcn.tables.labelled import open_labelled, read_text
from seb_gcn.training.data import Data, prepare
from seb_gcn.training.options import COMPACT, Options

if TYPE_CHECKING:
    from seb_gcn.classifier import Classifier


def train(
    rows: Source,
    output: Place,
    *,
    dev: Source | None = None,
    text_columns: Sequence[str] = (),
    label_column: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    max_rows: int | None = None,
    method: str = SEB_GCN,
    settings: Mapping[str, Value] | None = None,
    transductive: Place | Iterable[str] | None = None,
    preset: str = COMPACT,
    encoder: Place | None = None,
    parser: Place | None = None,
    without: Iterable[str] = (),
    dictionary: Place | None = None,
    seed: int = 0,
    epochs: int | None = None,
    learning_rate: float | None = None,
    device: str | None = None,
    overwrite: bool = False,
    quiet: bool = False,
) -> Classifier:
    """Train on a labelled file, a folder per class or `(text, label)` pairs, and save the model.

    The same call resumes a run that was stopped. docs/training.md describes the options.
    """
    folder = Path(output).expanduser().resolve()
    _check_output(folder, overwrite)
    options = Options(
        *starting_weights(preset, encoder, parser),
        [without] if isinstance(without, str) else sorted(set(without)),
        read_text(Path(dictionary)) if dictionary else "",
        seed,
        epochs,
        learning_rate,
        method,
        dict(settings or {}),
    )
    METHODS[method].require()

    console = Console(text_columns, label_column, quiet)
    given = console.read(rows, sheet, header_row)
    data = prepare(given, None if dev is None else console.read(dev), seed, max_rows)
    if transductive is not None:
        data = replace(data, unlabelled=_unlabelled(transductive, method, text_columns))
    console.account(data, [options], device)
    job = _job_for(folder.with_name(f".{folder.name}.training"), data, options)
    if job.done:
        console.tell("Resuming the run that was stopped.")
    try:
        with console.bars() as show:
            job.run(device, show)
    except SebGcnError:
        if not job.running and not job.done:  # nothing to resume, so leave no copy of the rows
            delete_job(job.folder)
        raise
    _check_output(folder, overwrite)
    if folder.exists():
        folder.rename(job.folder / "replaced")
    job.model_folder.rename(folder)
    delete_job(job.folder)
    model = seb_gcn.load(folder, device)
    scores = model.metrics["dev"]
    console.tell(
        "On the dev rows: accuracy {accuracy:.1%}, macro F1 {macro_f1:.1%}.".format(**scores)
    )
    return model


def _unlabelled(source: Place | Iterable[str], method: str, columns: Sequence[str]) -> list[str]:
    if not METHODS[method].transductive:
        names = ", ".join(name for name, each in METHODS.items() if each.transductive)
        raise SebGcnError(
            f"Only these methods have a transductive setting: {names}.",
            f"只有这些方法支持直推式设置：{names}。",
        )
    if isinstance(source, str | os.PathLike):
        source = open_labelled(Path(source)).texts(columns)
    return [text for text in map(prose, source) if not refusal(text)]


def _check_output(folder: Path, overwrite: bool) -> None:
    if not folder.exists():
        return
    held = {path.name for path in folder.iterdir()} if folder.is_dir() else {"a file"}
    if held and ("model.json" not in held or held - MODEL_FILES):
        raise SebGcnError(
            f"{folder} holds files that are not a model's. Choose a new or empty folder.",
            f"{folder} 中有不属于模型的文件。请选择新的或空的文件夹。",
        )
    if held and not overwrite:
        raise SebGcnError(
            f"{folder} already holds a model. Choose another folder, or give --overwrite to "
            "replace it once training has succeeded.",
            f"{folder} 中已有模型。请另选文件夹，或使用 --overwrite 在训练成功后替换。",
        )


def _job_for(folder: Path, data: Data, options: Options) -> TrainingJob:
    """The interrupted job, if it was for these very rows and options; otherwise a new one."""
    refuse_if_running(folder)
    with suppress(ValueError, OSError):
        earlier = TrainingJob(folder)
        if earlier.options == options and earlier.data == data:
            return earlier
    delete_job(folder)
    return TrainingJob.create(folder, "", data, options)

"""`seb_gcn.train` and `seb-gcn train`: a training job that lives beside its output."""

import math
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

import seb_gcn
from seb_gcn.catalogue import MODEL_FILES
from seb_gcn.errors import SebGcnError
from seb_gcn.jobs.task import Task, delete_job
from seb_gcn.jobs.training import STAGES, Progress, TrainingJob
from seb_gcn.tables.cells import prose
from seb_gcn.tables.labelled import Labelled, clean_label, open_labelled, read_text
from seb_gcn.training.data import Data, prepare
from seb_gcn.training.options import COMPACT, PRESETS, Options

if TYPE_CHECKING:
    from seb_gcn.classifier import Classifier

Place = str | os.PathLike[str]
Source = Place | Iterable[tuple[str, object]]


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
) -> "Classifier":
    """Train on a labelled file, a folder per class or `(text, label)` pairs, and save the model.

    The same call resumes a run that was stopped. docs/training.md describes the options.
    """
    folder = Path(output).expanduser().resolve()
    _check_output(folder, overwrite)
    if preset not in PRESETS:
        names = ", ".join(PRESETS)
        raise SebGcnError(f"The presets are: {names}.", f"可选的预设：{names}。")
    options = Options(
        _located(encoder or PRESETS[preset][0]),
        _located(parser or PRESETS[preset][1]),
        [without] if isinstance(without, str) else sorted(set(without)),
        read_text(Path(dictionary)) if dictionary else "",
        seed,
        epochs,
        learning_rate,
    )

    def tell(news: str) -> None:
        if not quiet:
            print(news, file=sys.stderr)

    def read(source: Source, *layout: Any) -> list[Labelled]:
        if not isinstance(source, str | os.PathLike):
            return [Labelled(prose(text), clean_label(label)) for text, label in source]
        table = open_labelled(Path(source), *layout)
        text, label = table.choose(text_columns, label_column)
        tell(f"{table.name}: text in {', '.join(text)}; labels in {label}")
        return table.pick(text, label)

    given = read(rows, sheet, header_row)
    data = prepare(given, None if dev is None else read(dev), seed, max_rows)
    tell("\n".join(_account(data, options, device)))
    job = _job_for(folder.with_name(f".{folder.name}.training"), data, options)
    if job.done:
        tell("Resuming the run that was stopped.")
    try:
        with _bars(quiet) as show:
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
    tell(f"On the dev rows: accuracy {scores['accuracy']:.1%}, macro F1 {scores['macro_f1']:.1%}.")
    return model


def _located(name: Place) -> str:
    folder = Path(name).expanduser()
    return str(folder.resolve()) if name != COMPACT and folder.is_dir() else str(name)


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


def _account(data: Data, options: Options, device: str | None) -> Iterator[str]:
    from seb_gcn.devices import choose_device
    from seb_gcn.training.plan import expected_seconds

    chosen = choose_device(device)
    yield f"{len(data.dev):,} dev rows, and {len(data.train):,} training rows:"
    yield "  " + ", ".join(f"{label} {count:,}" for label, count in data.counts.items())
    yield from (finding.en for finding in data.findings)
    minutes = math.ceil(expected_seconds(data, options, chosen) / 60)
    yield f"Expected time on {chosen}: about {minutes:,} min."
    if chosen.type == "cuda" and options.encoder == COMPACT:
        yield "With a GPU, we recommend --preset paper, which starts from larger weights."


def _job_for(folder: Path, data: Data, options: Options) -> TrainingJob:
    """The interrupted job, if it was for these very rows and options; otherwise a new one."""
    if folder.exists() and Task(folder).running:
        raise SebGcnError("Another run is writing this output.", "另一个进程正在写入此输出位置。")
    with suppress(ValueError, OSError):
        earlier = TrainingJob(folder)
        if earlier.options == options and earlier.data == Data(data.train, data.dev, []):
            return earlier
    delete_job(folder)
    return TrainingJob.create(folder, "", data, options)


@contextmanager
def _bars(quiet: bool) -> Iterator[Any]:
    with tqdm(disable=quiet, mininterval=1, leave=False, unit="") as bar:

        def show(progress: Progress) -> None:
            if not quiet and bar.desc != STAGES[progress.stage].en:
                bar.set_description_str(STAGES[progress.stage].en, refresh=False)
                bar.reset(progress.total)
            if progress.curve:
                last = "loss {loss:.3f}, dev F1 {dev_f1:.3f}".format(**progress.curve[-1])
                bar.set_postfix_str(last, refresh=False)
            bar.update(progress.done - bar.n)

        yield show

"""What `train` and `compare` share on the command line: their inputs, and what they tell."""

import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from seb_gcn.errors import SebGcnError
from seb_gcn.jobs.staged import STAGES, Progress
from seb_gcn.jobs.task import Task
from seb_gcn.methods.listing import METHODS
from seb_gcn.tables.cells import prose
from seb_gcn.tables.labelled import Labelled, clean_label, open_labelled
from seb_gcn.training.data import Data
from seb_gcn.training.options import COMPACT, PRESETS, Options

type Place = str | os.PathLike[str]
type Source = Place | Iterable[tuple[str, object]]


def starting_weights(preset: str, encoder: Place | None, parser: Place | None) -> tuple[str, str]:
    def located(name: Place) -> str:
        folder = Path(name).expanduser()
        return str(folder.resolve()) if name != COMPACT and folder.is_dir() else str(name)

    if preset not in PRESETS:
        names = ", ".join(PRESETS)
        raise SebGcnError(f"The presets are: {names}.", f"可选的预设：{names}。")
    return located(encoder or PRESETS[preset][0]), located(parser or PRESETS[preset][1])


def refuse_if_running(folder: Path) -> None:
    if folder.exists() and Task(folder).running:
        raise SebGcnError("Another run is writing this output.", "另一个进程正在写入此输出位置。")


@dataclass(frozen=True)
class Console:
    text_columns: Sequence[str]
    label_column: str | None
    quiet: bool

    def tell(self, news: str) -> None:
        if not self.quiet:
            print(news, file=sys.stderr)

    def read(self, source: Source, *layout: Any) -> list[Labelled]:
        if not isinstance(source, str | os.PathLike):
            return [Labelled(prose(text), clean_label(label)) for text, label in source]
        table = open_labelled(Path(source), *layout)
        text, label = table.choose(self.text_columns, self.label_column)
        self.tell(f"{table.name}: text in {', '.join(text)}; labels in {label}")
        return table.pick(text, label)

    def account(self, data: Data, runs: Sequence[Options], device: str | None) -> None:
        from seb_gcn.devices import choose_device
        from seb_gcn.training.plan import expected_seconds

        chosen = choose_device(device)
        self.tell(f"{len(data.dev):,} dev rows, and {len(data.train):,} training rows:")
        self.tell("  " + ", ".join(f"{label} {count:,}" for label, count in data.counts.items()))
        self.tell("\n".join(finding.en for finding in data.findings))
        minutes = math.ceil(expected_seconds(data, runs, chosen) / 60)
        self.tell(f"Expected time on {chosen}: about {minutes:,} min.")
        compact = any(each.encoder == COMPACT and METHODS[each.method].encoder for each in runs)
        if chosen.type == "cuda" and compact:
            self.tell("With a GPU, we recommend --preset paper, which starts from larger weights.")

    @contextmanager
    def bars(self) -> Iterator[Callable[[Progress], None]]:
        with tqdm(disable=self.quiet, mininterval=1, leave=False, unit="") as bar:

            def show(progress: Progress) -> None:
                stage = f"{progress.run} {STAGES[progress.stage].en}".strip()
                if not self.quiet and (bar.desc, bar.total) != (stage, progress.total):
                    bar.set_description_str(stage, refresh=False)
                    bar.reset(progress.total)
                last = "loss {loss:.3f}, dev F1 {dev_f1:.3f}"
                told = last.format(**progress.curve[-1]) if progress.curve else ""
                bar.set_postfix_str(told, refresh=False)
                bar.update(progress.done - bar.n)

            yield show

"""Texts with people's labels: from any table, a folder per class, or a public corpus's layout."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from seb_gcn.errors import SebGcnError
from seb_gcn.tables import files, guess
from seb_gcn.tables.cells import Row, as_text, row_text
from seb_gcn.tables.reader import SAMPLE_ROWS, find_column, find_text, open_table, reading

_TOUTIAO = ["id", "code", "label", "title", "keywords"]
_EDGES = re.compile(r"^[\s\u200b\ufeff]+|[\s\u200b\ufeff]+$")
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0")


class Labelled(NamedTuple):
    text: str
    label: str  # empty where the row has none


@dataclass(frozen=True)
class Sheet:
    """A labelled source in memory, before its columns are chosen."""

    name: str
    columns: list[str]
    rows: list[Row]
    classes: Sequence[str] = ()  # names for the labels 0, 1, 2…

    def suggest(self) -> tuple[list[str], str | None]:
        text = guess.suggest_text(self.columns, self.rows[:SAMPLE_ROWS])
        label = guess.suggest_label(self.columns, self.rows, text)
        return [name for name in text if name != label], label

    def choose(self, text: Sequence[str], label: str | None) -> tuple[list[str], str]:
        """Check the user's choice of columns, and make whichever they left to us."""
        text = find_text(self.name, self.columns, self.rows[:SAMPLE_ROWS], text)
        label = label or guess.suggest_label(self.columns, self.rows, text)
        if label is None:
            listed = ", ".join(self.columns[:50])
            raise SebGcnError(
                f"It is not clear which column of {self.name} holds the labels. "
                f"Name it with --label-column: {listed}.",
                f"无法确定 {self.name} 的哪一列是标签，请自行选择：{listed}。",
            )
        label = find_column(self.name, self.columns, label)
        return [name for name in text if name != label], label

    def texts(self, columns: Sequence[str]) -> list[str]:
        chosen = find_text(self.name, self.columns, self.rows[:SAMPLE_ROWS], columns)
        label = self.suggest()[1]
        places = [self.columns.index(name) for name in chosen if name != label]
        return [row_text(row, places) for row in self.rows]

    def pick(self, text_columns: Sequence[str], label_column: str) -> list[Labelled]:
        at, places = self.columns.index(label_column), list(map(self.columns.index, text_columns))
        labels = [clean_label(row[at]) for row in self.rows]
        names = {str(number): name for number, name in enumerate(self.classes)}
        if names.keys() >= set(labels) - {""}:
            labels = [names.get(label, label) for label in labels]
        return [Labelled(row_text(r, places), n) for r, n in zip(self.rows, labels, strict=True)]


def clean_label(cell: object) -> str:
    """The label without stray spaces. A column of numbers with gaps is saved as 1.0, 2.0, NaN."""
    label = _EDGES.sub("", as_text(cell)) if cell == cell else ""
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(label)) else label


def open_labelled(path: Path, sheet: str | None = None, header_row: int | None = None) -> Sheet:
    if path.is_dir():
        return _folders(path)
    table = open_table(path, sheet, header_row)
    columns, rows = table.layout.columns, list(table.rows())
    if "_!_" in as_text(rows[0][0]):
        fields = ("\t".join(map(as_text, row)).split("_!_") for row in rows)
        return Sheet(path.name, _TOUTIAO, [list[object]([*row, *[""] * 4][:5]) for row in fields])
    legend = path.with_name("class.txt")  # as THUCNews's titles are published
    named = table.layout.header_row == 0 and legend.is_file()
    return Sheet(path.name, columns, rows, read_text(legend).split() if named else ())


def read_text(path: Path, context: bytes = b"") -> str:
    with reading(path):
        return "".join(files.read_lines(path, files.find_encoding(path, context)))


def _folders(path: Path) -> Sheet:
    found = (file.relative_to(path) for file in sorted(path.glob("*/**/*.[tT][xX][tT]")))
    labels = {
        path / file: file.parts[0]
        for file in found
        if not any(part.startswith(".") for part in file.parts)
    }
    # A few characters of GBK can pass for Big5, so such files are judged together.
    short = {
        file: file.read_bytes() + b"\n"
        for file in labels
        if file.stat().st_size < 100 and not files.find_encoding(file).startswith("utf")
    }
    context = b"".join(list(short.values())[:20])
    rows: list[Row] = [
        [read_text(file, context if file in short else b""), label]
        for file, label in labels.items()
    ]
    if not rows:
        raise SebGcnError(
            f"{path.name} should hold a folder for each class, with a .txt file for each text.",
            f"{path.name} 中应当每个类别一个文件夹，每篇文本一个 .txt 文件。",
        )
    return Sheet(path.name, ["text", "label"], rows)

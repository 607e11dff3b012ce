"""The one reader: work out how a user's file is laid out, then stream its rows."""

import csv
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError

from seb_gcn.errors import SebGcnError
from seb_gcn.limits import MAX_UNPACKED_MB
from seb_gcn.tables import files, guess
from seb_gcn.tables.cells import Row, as_text
from seb_gcn.tables.records import (
    ONE_COLUMN,
    Dialect,
    QuoteError,
    find_delimiter,
    read_records,
    sheet_names,
)

SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Layout:
    """All that is needed to read a file the same way again."""

    dialect: Dialect
    header_row: int  # 1-based; 0 where there is none
    header: list[str]  # as typed
    columns: list[str]  # the same, with every column given a name of its own
    named: int  # columns that the header covers; longer rows add the rest
    rows: int
    longest_cell: int  # in UTF-16 units, as Excel counts


@dataclass(frozen=True)
class Table:
    path: Path
    layout: Layout

    def rows(self) -> Iterator[Row]:
        """Every data row, padded to the table's width."""
        layout, width = self.layout, len(self.layout.columns)
        with reading(self.path):
            records = islice(read_records(self.path, layout.dialect), layout.header_row, None)
            # An empty line is a row only where it is how an empty cell is written.
            for row in islice((r for r in records if r or width == 1), layout.rows):
                yield row + [""] * (width - len(row))

    def sample(self) -> list[Row]:
        return list(islice(self.rows(), SAMPLE_ROWS))

    def find_columns(self, names: Sequence[str]) -> list[str]:
        return find_text(self.path.name, self.layout.columns, self.sample(), names)


def find_column(file: str, columns: Sequence[str], name: str) -> str:
    """The column of that name, or else of that name in another case or width."""
    alike = (column for column in columns if guess.name_key(column) == guess.name_key(name))
    if found := name if name in columns else next(alike, None):
        return found
    listed = ", ".join(columns[:50])
    raise SebGcnError(
        f"{file} has no column {name!r}. Its columns are: {listed}.",
        f"{file} 中没有 {name!r} 列。现有的列：{listed}。",
    )


def find_text(
    file: str, columns: Sequence[str], sample: Sequence[Row], names: Sequence[str]
) -> list[str]:
    """Check the user's choice of text columns, or make the choice for them."""
    chosen = list(dict.fromkeys(find_column(file, columns, name) for name in names))
    if chosen := chosen or guess.suggest_text(columns, sample):
        return chosen
    listed = ", ".join(columns[:50])
    raise SebGcnError(
        f"No column of {file} looks like Chinese text. Name one with --text-column: {listed}.",
        f"{file} 中没有哪一列像中文文本，请自行选择：{listed}。",
    )


class SeveralSheetsError(SebGcnError):
    def __init__(self, sheets: list[str]) -> None:
        listed = ", ".join(sheets)
        super().__init__(
            f"Several sheets hold text: {listed}. Choose one with --sheet.",
            f"有多个工作表含有文本：{listed}。请选择其中一个。",
        )
        self.sheets = sheets


def open_table(
    path: Path,
    sheet: str | None = None,
    header_row: int | None = None,
    max_unpacked_mb: int = MAX_UNPACKED_MB,
) -> Table:
    """Read the file through once, so that any fault in it shows before work starts."""
    with reading(path):
        path.stat()
        kind = files.kind_of(path)
        files.check_unpacked_size(path, max_unpacked_mb)
        dialect = _find_dialect(path, kind, sheet)
        try:
            layout = _measure(path, dialect, header_row)
        except QuoteError:
            if dialect.delimiter in ",;":
                raise
            # Tab-separated and one-column files are often written with no quoting at all.
            layout = _measure(path, replace(dialect, quoted=False), header_row)
    if not layout.rows:
        raise SebGcnError(f"{path.name} has no rows.", f"{path.name} 中没有数据行。")
    return Table(path, layout)


def unique_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Give `_2`, `_3`… to each name that is in use. Spreadsheets and SQL ignore case."""
    used, unique = {name.lower() for name in taken}, []
    for name in names:
        fresh, number = name, 1
        while fresh.lower() in used:
            number += 1
            fresh = f"{name}_{number}"
        used.add(fresh.lower())
        unique.append(fresh)
    return unique


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with a user's file into a message."""
    try:
        yield
    except SebGcnError:
        raise
    except UnicodeError as error:
        raise files.not_text(path) from error
    except FileNotFoundError as error:
        raise SebGcnError(f"There is no file {path}.", f"找不到文件 {path}。") from error
    except _DAMAGE as error:
        raise SebGcnError(
            f"{path.name} cannot be read. It may be damaged, locked with a password, or not what "
            f"its name says ({error}).",
            f"无法读取 {path.name}：文件可能已损坏、设有密码，或与扩展名不符（{error}）。",
        ) from error


_DAMAGE = (
    *(OSError, EOFError, ValueError, LookupError, RuntimeError, csv.Error),
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, CalamineError),
)


def _find_dialect(path: Path, kind: str, sheet: str | None) -> Dialect:
    if kind == "parquet":
        return Dialect(kind)
    if kind == "workbook":
        return Dialect(kind, sheet=_find_sheet(path, sheet))
    encoding = files.find_encoding(path)
    if kind == "csv":
        return Dialect(kind, encoding, find_delimiter(path, encoding, "\t;,", agreement=0.4))
    # Excel's "Unicode text" is a .txt file with a tab in every line.
    if kind == "lines" and find_delimiter(path, encoding, "\t", agreement=1) != ONE_COLUMN:
        return Dialect("csv", encoding, "\t")
    return Dialect(kind, encoding)


def _find_sheet(path: Path, wanted: str | None) -> str:
    sheets = sheet_names(path)
    if wanted is not None and wanted not in sheets:
        raise SebGcnError(
            f"{path.name} has no sheet {wanted!r}. Its sheets are: {', '.join(sheets)}.",
            f"{path.name} 中没有工作表 {wanted!r}。现有：{'、'.join(sheets)}。",
        )
    if wanted is not None or len(sheets) == 1:
        return wanted or sheets[0]
    with_text, with_named_text = [], []
    for name in sheets:
        table = Table(path, _measure(path, Dialect("workbook", sheet=name), None))
        if table.layout.rows and (
            found := guess.suggest_text(table.layout.columns, table.sample())
        ):
            with_text.append(name)
            # A cover sheet has a few lines of text too, but no such header.
            if any(map(guess.names_text, found)) or table.layout.rows > 20:
                with_named_text.append(name)
    likely = with_named_text or with_text or sheets[:1]
    if len(likely) > 1:
        raise SeveralSheetsError(likely)
    return likely[0]


def _excel_length(cell: object) -> int:
    text = cell if isinstance(cell, str) else as_text(cell)
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _measure(path: Path, dialect: Dialect, header_row: int | None) -> Layout:
    if dialect.kind in ("jsonl", "parquet"):
        header_row = 1
    elif header_row is None:
        first = list(islice(read_records(path, dialect), SAMPLE_ROWS))
        header_row = guess.find_header(first)
        if dialect.kind == "lines" and not (header_row == 1 and guess.names_text(first[0][0])):
            header_row = 0
    records = read_records(path, dialect)
    above = list(islice(records, header_row))
    header = [as_text(cell) for cell in above[-1]] if above else []
    width = len(header)
    longest = max(map(len, header), default=0)
    empty_lines = last = empty_before_last = 0
    for lines, record in enumerate(records, 1):
        empty_lines += not record
        # Excel leaves rows of empty cells under a table; they are not part of it.
        if len(record) == 1 or any(cell != "" for cell in record):
            last, empty_before_last = lines, empty_lines
            width = max(width, len(record))
            longest = max([longest, *map(_excel_length, record)])
    named = len(header) or width
    if named == 1 < width and dialect.delimiter == ",":  # the commas are the text's own
        return _measure(path, replace(dialect, delimiter=ONE_COLUMN), header_row)
    spare = ["text"] if dialect.kind == "lines" else [f"column_{n + 1}" for n in range(width)]
    header += spare[len(header) :]
    columns = unique_names(name.strip() or spare[index] for index, name in enumerate(header))
    rows = last if width == 1 else last - empty_before_last
    return Layout(dialect, header_row, header, columns, named, rows, longest)

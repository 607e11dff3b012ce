"""Each format's records, header and all, as lists of cells."""

import csv
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from seb_gcn.errors import SebGcnError
from seb_gcn.tables.cells import Row
from seb_gcn.tables.files import read_lines

ONE_COLUMN = "\x1f"  # a delimiter that text does not hold
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Dialect:
    kind: str
    encoding: str = ""
    delimiter: str = ONE_COLUMN
    quoted: bool = True
    sheet: str = ""


class QuoteError(SebGcnError):
    """A quotation mark does not follow CSV's rules."""


def read_records(path: Path, dialect: Dialect) -> Iterator[Row]:
    """In JSON Lines and Parquet, the first record is the column names."""
    if dialect.kind == "workbook":
        return _sheet(path, dialect.sheet)
    if dialect.kind == "parquet":
        return _parquet(path)
    if dialect.kind == "jsonl":
        return _json_lines(path, dialect.encoding)
    if dialect.kind == "lines":
        lines = (line.rstrip("\r\n") for line in read_lines(path, dialect.encoding))
        return ([line] if line else [] for line in lines)
    return _delimited(path, dialect)


def _delimited(path: Path, dialect: Dialect) -> Iterator[Row]:
    reader = csv.reader(
        read_lines(path, dialect.encoding),
        delimiter=dialect.delimiter,
        quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
        strict=True,  # or one stray quotation mark would swallow the rows after it
    )
    line = 1
    try:
        for record in reader:
            yield list(record)
            line = reader.line_num + 1
    except csv.Error as error:
        raise QuoteError(
            f"In {path.name}, the row at line {line} has a quotation mark that does not close at "
            "the end of its cell, so the rows cannot be told apart. Mend that line.",
            f"{path.name} 第 {line} 行起的引号没有在单元格末尾闭合，无法区分各行。请修正该行。",
        ) from error


def find_delimiter(path: Path, encoding: str, choices: str, agreement: float) -> str:
    """The delimiter that cuts most of the first records into one number of cells, if any does."""
    lines = list(islice(read_lines(path, encoding), 2000))

    def fit(delimiter: str) -> tuple[float, bool]:
        records = list(islice(filter(None, csv.reader(lines, delimiter=delimiter)), 200))
        widths = Counter(len(record) for record in records if len(record) > 1)
        if not widths or not any(any(map(str.strip, record[:-1])) for record in records):
            return 0.0, False  # absent, or only an indent
        width, count = widths.most_common(1)[0]
        # A first row of short names settles it, however ragged the rest are.
        named = len(records[0]) > 1 and all(len(cell) < 12 for cell in records[0])
        ragged = sum(widths.values()) / len(records) * (named and agreement < 1)
        return max(count / len(records), ragged), len(records[0]) == width

    best = max(choices, key=fit)
    return best if fit(best)[0] >= agreement else ONE_COLUMN


def sheet_names(path: Path) -> list[str]:
    with _workbook(path) as book:
        return [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]


def _workbook(path: Path) -> CalamineWorkbook:
    with path.open("rb") as stream:  # told by its content, as .xls and .xlsx get mixed up
        return CalamineWorkbook.from_filelike(stream)


def _sheet(path: Path, name: str) -> Iterator[Row]:
    with _workbook(path) as book:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        for record in sheet.iter_rows() if sheet.height else ():
            yield [int(c) if isinstance(c, float) and c.is_integer() else c for c in record]


def _parquet(path: Path) -> Iterator[Row]:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
        yield list(file.schema_arrow.names)
        for batch in file.iter_batches(1024, use_threads=False):
            yield from map(list, zip(*(column.to_pylist() for column in batch), strict=True))


def _json_lines(path: Path, encoding: str) -> Iterator[Row]:
    keys = list(dict.fromkeys(key for item in _objects(path, encoding) for key in item))
    yield list(keys)
    for item in _objects(path, encoding):
        yield [item.get(key) for key in keys]


def _objects(path: Path, encoding: str) -> Iterator[dict[str, object]]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        try:
            item = json.loads(line, strict=False)
            if isinstance(item, list):  # a whole table on one line
                raise ValueError
        except (ValueError, RecursionError) as error:
            raise SebGcnError(
                f"Line {number} of {path.name} is not a valid JSON object. Each line must be one.",
                f"{path.name} 第 {number} 行不是有效的 JSON 对象。每行应是一个对象。",
            ) from error
        yield item if isinstance(item, dict) else {"text": item}

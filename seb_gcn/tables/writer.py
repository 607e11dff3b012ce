"""The one writer: a user's rows, as typed, with our columns after them."""

import csv
import datetime
import json
import math
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import batched
from pathlib import Path

from seb_gcn.disk import replacing
from seb_gcn.errors import SebGcnError
from seb_gcn.tables.cells import Row, as_text
from seb_gcn.tables.reader import Table, unique_names

XLSX_ROWS, XLSX_COLUMNS, XLSX_CELL = 1_048_576, 16_384, 32_767
type Added = dict[str, type]  # our columns, with the type of each

_FORMULA = re.compile(r"\s*(?:[=@]|[-+](?![\d,]*\.?\d*(?:[eE][-+]?\d+)?%?\s*\Z|-+\Z)).", re.DOTALL)


def check_output(table: Table, added: Added, path: Path) -> None:
    """Refuse an output that would lose something, before any work is done for it."""
    if path.suffix.lower() not in WRITERS:
        listed = ", ".join(WRITERS)
        raise SebGcnError(
            f"The output's name must end in one of: {listed}.", f"输出文件的扩展名须为：{listed}。"
        )
    if path.exists() and (path.is_dir() or path.samefile(table.path)):
        raise SebGcnError(
            f"{path} is the input or a folder. Give the output another name.",
            f"{path} 是输入文件或文件夹，请为输出另取一个名称。",
        )
    if not path.parent.is_dir():
        raise SebGcnError(f"There is no folder {path.parent}.", f"找不到文件夹 {path.parent}。")
    if path.suffix.lower() == ".xlsx":
        check_xlsx(table, added)


def check_xlsx(table: Table, added: Added) -> None:
    layout = table.layout
    for size, limit, en, zh in (
        (layout.longest_cell, XLSX_CELL, "characters in a cell", "单元格字数"),
        (layout.rows + 1, XLSX_ROWS, "rows", "行数"),
        (len(layout.columns) + len(added), XLSX_COLUMNS, "columns", "列数"),
    ):
        if size > limit:
            raise SebGcnError(
                f"xlsx holds at most {limit:,} {en}, and this result has {size:,}. "
                "Use csv, jsonl or parquet, which keep all of it.",
                f"xlsx 的{zh}上限为 {limit:,}，此结果为 {size:,}。"
                "请改用 csv、jsonl 或 parquet 完整保存。",
            )


def write_table(table: Table, added: Added, values: Iterable[Row], path: Path) -> None:
    """Write each of the table's rows followed by its `values`. The file appears whole or never."""
    check_output(table, added, path)
    ours = dict(zip(unique_names(added, table.layout.columns), added.values(), strict=True))
    rows = (row + more for row, more in zip(table.rows(), values, strict=True))
    with replacing(path) as partial:
        WRITERS[path.suffix.lower()](partial, table, ours, rows)


def _with_header(table: Table, added: Added, rows: Iterator[Row]) -> Iterator[Row]:
    yield [*table.layout.header, *added]
    yield from rows


def _csv(path: Path, table: Table, added: Added, rows: Iterator[Row]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        for row in _with_header(table, added, rows):
            writer.writerow(
                f"'{text}" if _FORMULA.match(text) else text for text in map(as_text, row)
            )


def _jsonl(path: Path, table: Table, added: Added, rows: Iterator[Row]) -> None:
    names = [*table.layout.columns, *added]
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        for row in rows:
            cells = (None if isinstance(c, float) and not math.isfinite(c) else c for c in row)
            item = dict(zip(names, cells, strict=True))
            file.write(json.dumps(item, ensure_ascii=False, default=str) + "\n")


def _parquet(path: Path, table: Table, added: Added, rows: Iterator[Row]) -> None:
    import pyarrow
    import pyarrow.parquet

    kinds = {str: pyarrow.string(), float: pyarrow.float64(), bool: pyarrow.bool_()}
    typed = table.layout.dialect.kind == "parquet"
    columns = table.layout.columns
    theirs = pyarrow.parquet.read_schema(table.path).types if typed else [kinds[str]] * len(columns)
    types = [*theirs, *map(kinds.get, added.values())]
    schema = pyarrow.schema(zip([*columns, *added], types, strict=True))
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        for batch in batched(rows, 8192, strict=False):
            arrays = [
                cells
                if typed or index >= len(columns)
                else [c if c is None else as_text(c) for c in cells]
                for index, cells in enumerate(zip(*batch, strict=True))
            ]
            writer.write_batch(pyarrow.record_batch(arrays, schema=schema))


def _xlsx(path: Path, table: Table, added: Added, rows: Iterator[Row]) -> None:
    import xlsxwriter

    with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as scratch:
        book = xlsxwriter.Workbook(
            path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        )
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(table.layout.columns) + len(added) - 1, 18)
        shown: dict[type, object] = {
            datetime.date: book.add_format({"num_format": "yyyy-mm-dd"}),
            datetime.datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        }
        for down, row in enumerate(_with_header(table, added, rows)):
            for across, cell in enumerate(row):
                if isinstance(cell, bool):
                    sheet.write_boolean(down, across, cell)
                elif isinstance(cell, int | float) and abs(cell) < 1e15:  # Excel keeps 15 digits
                    sheet.write_number(down, across, cell)
                elif _excel_date(cell) and type(cell) in shown:
                    sheet.write_datetime(down, across, cell, shown[type(cell)])
                elif (text := as_text(cell)).startswith("<r>") and text.endswith("</r>"):
                    # XlsxWriter would take this for its own markup, and write it unescaped.
                    sheet.write_rich_string(down, across, "<", "r", text[2:])
                elif text:
                    sheet.write_string(down, across, text)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise OSError(*error.args[0].args) from error


def _excel_date(cell: object) -> bool:
    """Excel has no time zones, and no dates before 1900."""
    return (
        isinstance(cell, datetime.date) and cell.year > 1900 and not getattr(cell, "tzinfo", None)
    )


WRITERS: dict[str, Callable[[Path, Table, Added, Iterator[Row]], None]] = {
    ".xlsx": _xlsx,
    ".csv": _csv,
    ".jsonl": _jsonl,
    ".parquet": _parquet,
}

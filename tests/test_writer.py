import csv
import datetime
import errno
import json
import zipfile
from dataclasses import replace
from decimal import Decimal

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seb_gcn import SebGcnError
from seb_gcn.tables.reader import open_table
from seb_gcn.tables.writer import WRITERS, write_table
from tests.test_reader import HEADER, ROWS, as_csv, workbook


def table_of(folder, rows):
    (folder / "in.csv").write_bytes(as_csv(rows).encode("utf-8-sig"))
    return open_table(folder / "in.csv")


def write(table, path):
    write_table(table, {"note": str}, (["ok"] for _ in range(table.layout.rows)), path)
    return list(open_table(path).rows())


@pytest.mark.parametrize("suffix", WRITERS)
def test_cells_come_back_as_typed(tmp_path, suffix):
    rows = [
        *ROWS,
        ["1e5", " 空格 ", "<r><t>标签</t></r>"],
        ["", "", ""],
        ["-3.5", "_x0041_", "\x0b"],
    ]
    table = table_of(tmp_path, [HEADER, *rows])
    assert write(table, tmp_path / f"out{suffix}") == [[*row, "ok"] for row in rows]


@given(st.lists(st.text('新闻a1 ,;"\t\r\n\\', max_size=8), min_size=1, max_size=6))
def test_any_cells_survive_csv(tmp_path_factory, cells):
    folder = tmp_path_factory.mktemp("cells")
    rows = [[str(number), cell] for number, cell in enumerate(cells)]
    assert write(table_of(folder, [["id", "text"], *rows]), folder / "out.csv") == [
        [*row, "ok"] for row in rows
    ]


def test_formulas_stay_text(tmp_path):
    formulas = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "\t=1"]
    harmless = ["-3.5", "+86", "-1,200", "-5%", "-", "--", "a=b"]
    table = table_of(tmp_path, [["text", "=id"], *([cell, "1"] for cell in formulas + harmless)])
    written = [row[0] for row in write(table, tmp_path / "out.csv")]
    assert written == [f"'{cell}" for cell in formulas] + harmless
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbftext,'=id")
    assert [row[0] for row in write(table, tmp_path / "out.xlsx")] == formulas + harmless
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")


def test_our_column_gives_way_to_the_users(tmp_path):
    write(table_of(tmp_path, [["text", "Note", "text"], ["新闻", "a", "b"]]), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.reader(file)) == ["text", "Note", "text", "note_2"]


def test_typed_cells_keep_their_types(tmp_path):
    row = ["新闻", 7, 2.5, True, datetime.date(2026, 3, 4)]
    table = open_table(workbook(tmp_path / "in.xlsx", data=[["text", *"abcd"], row]))
    assert write(table, tmp_path / "out.xlsx") == [[*row, "ok"]]

    columns = {"text": ["新闻"], "id": [110101199003074518], "price": [Decimal("1.10")]}
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "in.parquet")
    table = open_table(tmp_path / "in.parquet")
    assert write(table, tmp_path / "out.parquet") == [
        ["新闻", 110101199003074518, Decimal("1.10"), "ok"]
    ]
    assert write(table, tmp_path / "out.xlsx") == [["新闻", "110101199003074518", "1.10", "ok"]]


@pytest.mark.parametrize("suffix", WRITERS)
def test_half_an_emoji_from_json_can_be_written(tmp_path, suffix):
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": "新闻\ud83d"}))
    ((text, _),) = write(open_table(tmp_path / "in.jsonl"), tmp_path / f"out{suffix}")
    assert text in ("新闻\ud83d", "新闻\\ud83d")


def test_what_xlsx_cannot_hold_is_refused_not_cut(tmp_path):
    table = table_of(tmp_path, [["text"], ["字" * 32_766 + "😀"]])
    with pytest.raises(SebGcnError, match=r"32,768.*csv, jsonl or parquet"):
        write(table, tmp_path / "out.xlsx")
    tall = replace(table, layout=replace(table.layout, rows=1_048_576, longest_cell=1))
    with pytest.raises(SebGcnError, match="rows"):
        write(tall, tmp_path / "out.xlsx")
    assert not (tmp_path / "out.xlsx").exists()


def test_the_input_is_never_replaced(tmp_path):
    table = table_of(tmp_path, [HEADER, *ROWS])
    (tmp_path / "link.csv").symlink_to(table.path)
    for name in ("in.csv", "link.csv"):
        with pytest.raises(SebGcnError, match="is the input"):
            write(table, tmp_path / name)


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_failed_write_leaves_the_earlier_output_and_no_litter(tmp_path, suffix):
    def values():
        yield ["ok"]
        raise OSError(errno.ENOSPC, "No space left on device")

    table, output = table_of(tmp_path, [HEADER, *ROWS]), tmp_path / f"out{suffix}"
    output.write_text("earlier")
    with pytest.raises(OSError, match="No space"):
        write_table(table, {"note": str}, values(), output)
    assert output.read_text() == "earlier"
    assert set(tmp_path.iterdir()) == {table.path, output}

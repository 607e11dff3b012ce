"""Files as people save them. All the text is model-written."""

import bz2
import csv
import datetime
import gzip
import io
import json
import lzma
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from seb_gcn import SebGcnError
from seb_gcn.tables.cells import as_day, prose, row_text
from seb_gcn.tables.guess import suggest_date
from seb_gcn.tables.reader import open_table

HEADER = ["编号", "标题", "内容"]
ROWS = [
    ["007", "球队夺得联赛冠军", '昨晚的决赛十分激烈,主队以"三比二"获胜;\n球迷彻夜庆祝。'],
    ["NA", "银行下调存款利率", "多家银行今天宣布下调一年期存款利率。"],
    ["110101199003074518", "新款手机今日发布", ""],
]


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


@pytest.fixture
def read(tmp_path):
    def reading(content, name="news.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return open_table(tmp_path / name, **options)

    return reading


def assert_clean(table):
    assert table.layout.columns == HEADER
    assert list(table.rows()) == ROWS
    assert table.find_columns([]) == ["标题", "内容"]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "gbk", "gb18030", "utf-16", "utf-16-be"]
)
def test_encodings_and_delimiters(read, encoding, delimiter):
    assert_clean(read(as_csv([HEADER, *ROWS], delimiter=delimiter).encode(encoding)))


def test_big5(read):
    rows = [["標題"], ["颱風逼近東部，氣象署發布海上警報"], ["央行宣布利率維持不變"]]
    assert list(read(as_csv(rows).encode("big5")).rows()) == rows[1:]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_a_file_larger_than_the_encoding_sample(read, encoding):
    table = read(as_csv([HEADER, *ROWS * 9000]).encode(encoding))
    assert list(table.rows()) == ROWS * 9000


@pytest.mark.parametrize(
    "rows",
    [
        [["十月新闻汇总"], [], HEADER, *ROWS],
        [["新闻", "", ""], ["导出时间", "2026-10-01", ""], HEADER, *ROWS],
        [HEADER, ROWS[0], [], ROWS[1], ROWS[2][:2], [], ["", "", ""]],
    ],
    ids=["title", "padded title", "blank and short rows"],
)
def test_what_surrounds_a_table(read, tmp_path, rows):
    assert_clean(read(as_csv(rows)))
    assert_clean(open_table(workbook(tmp_path / "news.xlsx", data=list(filter(None, rows)))))


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed(read, suffix, module):
    assert_clean(read(module.compress(as_csv([HEADER, *ROWS]).encode("gbk")), f"news.CSV.{suffix}"))


def test_a_zip_made_on_a_mac(tmp_path):
    with zipfile.ZipFile(tmp_path / "news.zip", "w") as archive:
        archive.writestr("news.csv", as_csv([HEADER, *ROWS]))
        archive.writestr("__MACOSX/._news.csv", b"\0")
    assert_clean(open_table(tmp_path / "news.zip"))


def test_excels_unicode_text(read):
    assert_clean(read(as_csv([HEADER, *ROWS], delimiter="\t").encode("utf-16"), "news.txt"))


def test_binary_xls_with_quoted_cells():
    table = open_table(Path(__file__).parent / "fixtures" / "quoted.xls")
    assert table.find_columns([]) == ["title", "essay"]
    assert [row_text(row, [0, 1]) for row in table.rows()] == [
        "球队夺冠\n球迷彻夜庆祝。",
        "银行降息",
    ]


def test_no_header_loses_no_row(read):
    rows = [["球队夺得联赛冠军啦", "昨晚的决赛十分激烈，主队获胜。" * 9], ROWS[1][1:]]
    table = read(as_csv(rows))
    assert list(table.rows()) == rows
    assert table.find_columns([]) == ["column_1", "column_2"]


def test_a_header_with_unknown_names(read):
    table = read("序,事由,渠道\n1,球队昨晚夺得联赛冠军,日报\n2,多家银行下调存款利率,日报\n")
    assert (table.layout.rows, table.find_columns([])) == (2, ["事由"])


def test_a_crawlers_index_and_html_columns(read):
    table = read(',title,keywords\n0,球队夺得冠军,"<div class=""k"">\n<a>球队</a></div>"\n')
    assert table.layout.header == ["", "title", "keywords"]
    assert table.find_columns([]) == table.find_columns([" Title"]) == ["title"]


def test_a_long_row_keeps_its_extra_cell(read):
    table = read("text,label\n球队夺得冠军,1\n银行降息,0,多余\n股市上涨\n")
    assert list(table.rows()) == [
        ["球队夺得冠军", "1", ""],
        ["银行降息", "0", "多余"],
        ["股市上涨", "", ""],
    ]


@pytest.mark.parametrize("name", ["news.txt", "news.csv"])
def test_one_item_a_line(read, name):
    lines = ["国足输了", '"开门红"之后, 股市回落', "", "银行下调存款利率", '"新款手机今日发布']
    assert list(read("\r\n".join(lines) + "\r\n\r\n", name).rows()) == [[line] for line in lines]


def test_commas_under_a_lone_header_belong_to_the_text(read):
    table = read("标题\n球队夺冠,球迷欢呼\n银行降息,股市上涨\n")
    assert list(table.rows()) == [["球队夺冠,球迷欢呼"], ["银行降息,股市上涨"]]


def test_a_stray_quote_swallows_no_rows(read):
    assert read('"球队夺得冠军\t7\n银行下调利率\t0\n', "news.tsv").layout.rows == 2
    with pytest.raises(SebGcnError, match="line 2"):
        read('text,label\n"球队夺得冠军,7\n银行下调利率,0\n')


def test_json_lines_with_uneven_keys(read):
    items = [{"id": 1, "text": "球队夺冠\u2028"}, {"text": "银行降息", "tags": ["a"]}]
    table = read("\n\n".join(json.dumps(item, ensure_ascii=False) for item in items), "news.jsonl")
    assert list(table.rows()) == [[1, "球队夺冠\u2028", None], [None, "银行降息", ["a"]]]


def test_the_sheet_with_the_news_is_found_and_two_are_ambiguous(tmp_path):
    cover = [["本表由编辑部整理，仅供内部使用"]]
    assert_clean(open_table(workbook(tmp_path / "a.xlsx", 说明=cover, 空=[], 数据=[HEADER, *ROWS])))
    path = workbook(tmp_path / "b.xlsx", 一月=[HEADER, ROWS[0]], 二月=[HEADER, *ROWS])
    with pytest.raises(SebGcnError, match="一月, 二月"):
        open_table(path)
    assert_clean(open_table(path, sheet="二月"))


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"", "a.csv", "no rows"),
        ("标题,内容\n", "a.csv", "no rows"),
        (b"x", "a.pdf", "not a kind of file"),
        (b"not a workbook", "a.xlsx", "damaged"),
        (b"not parquet at all", "a.parquet", "damaged"),
        (gzip.compress(b"text\n" * 99)[:-9], "a.csv.gz", "damaged"),
        ('{"text": "新闻"}\n{"text": ', "a.jsonl", "Line 2"),
        ("新闻标题\n".encode() * 99_999 + "新闻标题".encode("gbk"), "a.csv", "one encoding"),
        (gzip.compress(b"a" * (3 << 20)), "a.txt.gz", "limit of 2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_with_the_cause(read, content, name, message):
    with pytest.raises(SebGcnError, match=message):
        read(content, name, max_unpacked_mb=2)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<p>第一段&nbsp;&amp;</p><p>第<b>二</b>段</p>", "第一段\xa0&\n\n第二段"),
        ("<script>if (a<b) x()</script>正文<!-- 注 -->", "正文"),
        ("涨幅<5%，跌幅>3%", "涨幅<5%，跌幅>3%"),
        ("NaN", ""),
    ],
)
def test_the_model_reads_prose_without_remnants(cell, text):
    assert prose(cell) == text


def test_dates():
    for cell in ("2026-3-4 10:00", '"2026年03月04日"', 20260304, datetime.datetime(2026, 3, 4)):
        assert as_day(cell) == "2026-03-04"
    assert as_day("03/04/2026") is as_day("2026-13-40") is None
    assert suggest_date(["id", "发布时间"], [["20260304", "20260305"]]) == "发布时间"

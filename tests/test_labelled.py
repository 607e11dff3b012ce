"""Reading labelled rows, and the checks before training. The texts are model-written."""

import json
import zipfile
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as some

from seb_gcn import SebGcnError
from seb_gcn.tables.labelled import Labelled, clean_label, open_labelled
from seb_gcn.training.data import prepare
from tests import toy
from tests.test_reader import as_csv

ROWS = [(toy.SPORT, "体育"), (toy.FINANCE, "财经"), ('"老将"告别赛场,球迷落泪', "体育")] * 2


def read(path, text=(), label=None):
    sheet = open_labelled(path)
    return sheet.pick(*sheet.choose(text, label))


def lines(pattern):
    numbered = ((text, label, ["体育", "财经"].index(label)) for text, label in ROWS)
    return "".join(pattern.format(*row) + "\n" for row in numbered)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", as_csv([("id", "类别", "标题"), *((n, b, a) for n, (a, b) in enumerate(ROWS))])),
        ("a.csv", as_csv([("标题", "组"), *((a, f"\u3000{b} ") for a, b in ROWS)])),
        ("a.csv", as_csv(ROWS)),
        ("a.txt", lines("{0}\t{1}")),
        ("a.txt", lines("{1}\t{0}")),
        ("a.txt", lines("65512345678901_!_10{2}_!_{1}_!_{0}_!_关键词,另一个")),
        (
            "train.json",
            "".join(
                json.dumps({"label": "102", "label_desc": b, "sentence": a, "keywords": "词"})
                + "\n"
                for a, b in ROWS
            ),
        ),
        (
            "reviewed.csv",
            as_csv(
                [
                    ("标题", "label", "predicted_label", "final_label"),
                    *((a, "旧", "错", b) for a, b in ROWS),
                ]
            ),
        ),
    ],
)
def test_the_usual_layouts_need_no_options(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode("gb18030"))
    assert read(tmp_path / name) == ROWS


def test_toutiao_is_read_from_its_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "data.txt.zip", "w") as archive:
        archive.writestr("data.txt", lines("1_!_10{2}_!_{1}_!_{0}_!_"))
    assert read(tmp_path / "data.txt.zip") == ROWS


def test_thucnews_numbers_get_the_names_beside_them(tmp_path):
    (tmp_path / "train.txt").write_text(lines("{0}\t{2}"), "utf-8")
    assert {row.label for row in read(tmp_path / "train.txt")} == {"0", "1"}
    (tmp_path / "class.txt").write_text("体育\n财经", "utf-8")
    assert read(tmp_path / "train.txt") == ROWS


def test_a_folder_per_class_may_mix_encodings(tmp_path):
    for number, (text, label) in enumerate(ROWS):
        (tmp_path / label).mkdir(exist_ok=True)
        (tmp_path / label / f"{number}.txt").write_text(text, ["gbk", "utf-8-sig"][number % 2])
    (tmp_path / "体育" / "._0.txt").write_bytes(b"\0\5\26\7")
    assert sorted(read(tmp_path)) == sorted(ROWS)
    with pytest.raises(SebGcnError, match="a folder for each class"):
        read(tmp_path / "体育")


def test_a_folders_shortest_gbk_files_are_not_taken_for_big5(tmp_path):
    rows = toy.headlines(40)
    for number, (text, label) in enumerate(rows):
        (tmp_path / label).mkdir(exist_ok=True)
        (tmp_path / label / f"{number}.txt").write_text(text, "gbk")
    assert sorted(read(tmp_path)) == sorted(rows)


def test_an_unclear_label_column_and_a_models_own_answers_are_not_guessed(tmp_path):
    path = tmp_path / "a.csv"
    for header in (("标题", "甲", "乙"), ("标题", "predicted_label", "note")):
        path.write_text(as_csv([header, *((a, b, b) for a, b in ROWS)]), "utf-8")
        with pytest.raises(SebGcnError, match="--label-column"):
            read(path)
        assert read(path, label=header[1]) == ROWS


def test_a_json_array_is_not_taken_for_one_row(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([{"text": a, "label": b} for a, b in ROWS]))
    with pytest.raises(SebGcnError, match="Each line"):
        read(tmp_path / "a.json")


def test_numbers_are_labels_however_they_were_saved():
    cells = [1, 1.0, "1.0", " 1\u200b", "01", 1.5, float("nan"), None, "NA"]
    assert list(map(clean_label, cells)) == ["1", "1", "1", "1", "01", "1.5", "", "", "NA"]


def test_the_check_counts_and_leaves_out_what_would_mislead():
    rows = [Labelled(f"第{number}条新闻", "甲乙"[number % 2]) for number in range(20)]
    extra = [("第0條 新聞", "甲"), ("第1条新闻", "甲"), ("", "甲"), ("没有标签", "")]
    data = prepare([*rows, *map(Labelled._make, extra)], dev=rows[-3:])
    assert [finding.en.rpartition(" ")[2] for finding in data.findings] == ["2", "1", "1", "3"]
    assert (len(data.train), data.dev) == (18, rows[-3:])


@given(some.lists(some.integers(2, 60), min_size=2, max_size=6), some.integers(0, 9))
def test_every_class_is_in_both_halves_of_a_split(sizes, seed):
    rows = [Labelled(f"{c}类{n}", str(c)) for c, size in enumerate(sizes) for n in range(size)]
    data = prepare(rows, seed=seed)
    assert sorted(data.train + data.dev) == sorted(rows)
    held = Counter(row.label for row in data.dev)
    assert all(1 <= held[str(c)] <= max(1, size / 10 + 0.5) for c, size in enumerate(sizes))
    assert len(data.counts) == len(prepare(rows, max_rows=1).counts) == len(sizes)


@pytest.mark.parametrize(
    ("labels", "dev", "message"),
    [
        ("甲甲甲", None, "at least two classes"),
        ("甲甲乙", None, "only one distinct row: 乙"),
        ("甲甲乙乙", [Labelled("别的", "丙")], "no training row has: 丙"),
        ("甲甲乙乙", [], "dev file has no"),
    ],
)
def test_what_cannot_be_trained_on_is_named(labels, dev, message):
    with pytest.raises(SebGcnError, match=message):
        prepare([Labelled(f"新闻{n}", label) for n, label in enumerate(labels)], dev)

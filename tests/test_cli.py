import csv
import json
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from seb_gcn import SebGcnError
from seb_gcn.cli import main
from seb_gcn.jobs.job import Job
from tests import toy
from tests.test_reader import as_csv


def read_csv(path):
    csv.field_size_limit(10**6)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_help_imports_nothing_heavy():
    code = "import sys, seb_gcn.cli; print({'torch', 'numpy', 'streamlit'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_classify_json_is_the_same_in_another_process(news, spawn):
    text = "國足客場獲勝。球迷欢呼！"
    process = spawn("classify", "-", "--json", "--device=cpu", stdin=-1, stdout=-1, stderr=-1)
    output, errors = process.communicate(text)
    printed = json.loads(output)
    assert errors == ""
    assert printed == json.loads(json.dumps(news.explain(text).to_dict()))
    assert {"label", "confidence", "needs_review", "probabilities", "sentences"} <= set(printed)
    assert set(printed["sentences"][0]["words"][0]) == {"text", "start", "end", "attention"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["classify", " "], "no text"),
        (["classify", "字" * 200_001], "200,000"),
        (["classify", "新闻", "--model", "nws"], "bundled model"),
        (["label", "absent.csv", "-o", "out.csv"], "no file"),
        (["label", "in.csv", "-o", "in.csv"], "is the input"),
        (["label", "in.csv", "-o", "out.doc"], ".xlsx"),
        (["label", "in.csv", "-o", "absent/out.csv"], "no folder"),
        (["label", "in.csv", "-o", "out.csv", "--text-column", "body"], "columns are: text"),
    ],
)
def test_errors_are_one_line_on_standard_error(arguments, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_bytes(f"text\n{toy.SPORT}\n".encode())
    assert main(arguments) == 1
    output, errors = capsys.readouterr()
    assert (output, errors.count("\n")) == ("", 1)
    assert message in errors


def test_label_keeps_every_row_and_says_why_some_have_no_label(tmp_path, tiny_folder):
    texts = [toy.SPORT, " ", "字" * 200_001, "asdf", f"<p>{toy.FINANCE}</p>"]
    (tmp_path / "in.csv").write_bytes(as_csv([("id", "正文"), *enumerate(texts)]).encode("gbk"))
    output = tmp_path / "out.csv"
    assert main(["label", f"{tmp_path}/in.csv", "-o", str(output), f"--model={tiny_folder}"]) == 0
    rows = read_csv(output)
    ours = ["predicted_label", "confidence", "needs_review", "note", "p_体育", "p_财经"]
    assert list(rows[0]) == ["id", "正文", *ours]
    assert [row["正文"] for row in rows] == texts
    assert [rows[n]["predicted_label"] for n in (0, 1, 2, 4)] == ["体育", "", "", "财经"]
    assert [row["needs_review"] for row in rows] == ["False", "True", "True", "True", "False"]
    for row, reason in zip(rows[1:4], ("no text", "200,000", "Chinese"), strict=True):
        assert reason in row["note"]
    assert {path.name for path in tmp_path.iterdir()} == {"in.csv", "out.csv"}


def test_a_row_split_by_an_unquoted_comma_is_flagged(tmp_path, tiny_folder):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_bytes(f"text,id\n{toy.SPORT},1\n{toy.SPORT},{toy.FINANCE},2\n".encode())
    assert main(["label", str(source), "-o", str(output), f"--model={tiny_folder}"]) == 0
    assert ["more cells" in row["note"] for row in read_csv(output)] == [False, True]


def test_a_killed_run_resumes_with_no_row_lost_or_doubled(tmp_path, tiny_folder, spawn, capsys):
    rows = toy.headlines(16_000)
    numbered = [(str(number), text) for number, (text, _) in enumerate(rows)]
    (tmp_path / "in.csv").write_bytes(as_csv([("id", "text"), *numbered]).encode())
    command = ["label", f"{tmp_path}/in.csv", "-o", f"{tmp_path}/out.csv", f"--model={tiny_folder}"]
    process, done = spawn(*command), 0
    while not done and process.poll() is None:
        time.sleep(0.02)
        with suppress(SebGcnError):
            done = Job(tmp_path / ".out.csv.job").done
    process.kill()
    process.wait()
    assert 0 < done < len(rows)
    assert not (tmp_path / "out.csv").exists()

    assert main(command) == 0
    assert "Resuming after row" in capsys.readouterr().err
    written = read_csv(tmp_path / "out.csv")
    assert [(row["id"], row["text"]) for row in written] == numbered
    assert [row["predicted_label"] for row in written] == [label for _, label in rows]

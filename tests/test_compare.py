import csv
import json
import statistics

import pytest

import seb_gcn
from seb_gcn import SebGcnError
from seb_gcn.cli import main
from seb_gcn.text.parser import Parser
from seb_gcn.training import plan, trial
from seb_gcn.training.contest import AVERAGED, summarise
from tests import toy
from tests.test_reader import as_csv

ROWS = toy.headlines(80)
TEST = [
    (toy.SPORT, "体育"),
    (toy.FINANCE, "财经"),
    ("银行的股票基金", "体育"),
    ("足球冠军的教练", "体育"),
]


def test_the_command_scores_each_method_and_keeps_no_text(tmp_path, capfd):
    for name, rows in (("train", ROWS + TEST[2:3]), ("test", [*TEST, ("彩票开奖", "彩票")])):
        (tmp_path / f"{name}.csv").write_text(as_csv([("text", "label"), *rows]), "utf-8")
    files = [str(tmp_path / name) for name in ("train.csv", "test.csv")]
    methods = ["--method", "tfidf-svm:c=1", "--method", "TextGCN", "--set", "hidden=8"]
    assert main(["compare", *files, "-o", str(tmp_path / "out"), "--seeds", "2", *methods]) == 0
    printed, told = capfd.readouterr()
    assert "left out of training: 1" in told and "彩票" in told
    assert "75.00%" in printed and "TF-IDF + SVM (c=1.0)" in printed

    results = json.loads((tmp_path / "out" / "results.json").read_bytes())
    assert results["split"]["test"] == 4
    svm, gcn = results["methods"]
    # One of three sports rows is called finance: precision 1 and 1/2, recall 2/3 and 1.
    assert (svm["macro_precision"], svm["macro_recall"]) == (0.75, 0.8333)
    assert [(run["seed"], run["settings"]["hidden"]) for run in gcn["runs"]] == [(0, 8), (1, 8)]
    with (tmp_path / "out" / "results.csv").open() as file:
        assert [row["name"] for row in csv.DictReader(file)] == [svm["name"], "TextGCN"]
    kept = [path.read_text("utf-8") for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert not any(mark in text for text in kept for mark in ("足球", json.dumps("足球")[1:-1]))


def test_it_resumes_and_parses_each_text_once(small, tmp_path, monkeypatch):
    options = {name: small[name] for name in ("encoder", "parser", "device", "quiet")}
    options |= {"epochs": 1, "methods": ["jgcn", "SEB-GCN", "tensorgcn"]}
    run_trial, forward, started, parsed = trial.run_trial, Parser.forward, [], []

    def stopping_once(data, exam, chosen, *rest):
        started.append((chosen.method, len(chosen.without)))
        if len(started) == 2:
            raise KeyboardInterrupt
        return run_trial(data, exam, chosen, *rest)

    def counting(self, tokens):
        parsed.append(len(tokens.ids))
        return forward(self, tokens)

    monkeypatch.setattr(trial, "run_trial", stopping_once)
    with pytest.raises(KeyboardInterrupt):
        seb_gcn.compare(ROWS, TEST, tmp_path / "out", **options)
    monkeypatch.setattr(Parser, "forward", counting)
    results = seb_gcn.compare(ROWS, TEST, tmp_path / "out", **options)
    assert started == [("seb-gcn", 5), ("seb-gcn", 0), ("seb-gcn", 0), ("tensorgcn", 0)]
    assert [each["name"] for each in results["methods"]] == ["JGCN", "SEB-GCN", "TensorGCN"]
    assert len([count for count in parsed if count > len(TEST)]) == 1


def test_the_expected_time_leaves_out_finished_runs(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(plan, "expected_seconds", lambda data, runs, device: 60 * len(runs))
    for seeds, minutes in ((2, 2), (3, 1)):
        seb_gcn.compare(ROWS, TEST, tmp_path, methods=["tfidf-svm"], seeds=seeds, device="cpu")
        assert f"about {minutes} min" in capfd.readouterr().err


def test_other_files_and_other_results_are_never_replaced(tmp_path):
    options = {"methods": ["tfidf-svm"], "quiet": True}
    first = seb_gcn.compare(ROWS, TEST, tmp_path / "out", **options)
    for rows, folder in ((ROWS[1:], tmp_path / "out"), (ROWS, tmp_path)):
        with pytest.raises(SebGcnError, match="new or empty folder"):
            seb_gcn.compare(rows, TEST, folder, **options)
    assert json.loads((tmp_path / "out" / "results.json").read_bytes()) == first
    with pytest.raises(SebGcnError, match="None of these methods"):
        seb_gcn.compare(ROWS, TEST, tmp_path / "other", settings={"window": 5}, **options)


def test_a_summary_has_the_seeds_mean_and_deviation():
    scores = [0.8, 0.9, 0.94]
    summary = summarise("A", [dict.fromkeys(AVERAGED, score) for score in scores], test_rows=100)
    assert summary["accuracy"] == 0.88
    assert summary["macro_f1_sd"] == pytest.approx(statistics.stdev(scores), abs=1e-4)
    assert (summary["accuracy_low"], summary["accuracy_high"]) == pytest.approx((0.802, 0.93), 1e-3)

"""Every method trains, is saved, and classifies text that it has not seen."""

import json
import shutil

import numpy as np
import pytest
import torch

import seb_gcn
from seb_gcn import SebGcnError
from seb_gcn.catalogue import MODEL_FILES
from seb_gcn.cli import main
from seb_gcn.methods import listing
from seb_gcn.methods.listing import METHODS, SEB_GCN
from seb_gcn.training import stopping
from tests import toy
from tests.test_reader import as_csv

ROWS = toy.headlines(100)
UNSEEN = [row for row in toy.headlines(40, seed=1) if row not in ROWS]
CASES = [(name, {}) for name in METHODS if name != SEB_GCN] + [
    ("textgcn", {"nodes": "characters"}),
    ("tensorgcn", {"nodes": "characters"}),
    ("textcnn", {"nodes": "words"}),
    ("fasttext", {"quantise": True}),
]


def train(small, folder, method, **more):
    options = small if METHODS[method].encoder else small | {"learning_rate": None, "epochs": None}
    if method == "ernie-gcn":
        options = options | {"epochs": 20}
    return seb_gcn.train(ROWS, folder, method=method, **options, **more)


@pytest.mark.parametrize(("method", "settings"), CASES, ids=str)
def test_a_method_classifies_and_explains_new_text(small, tmp_path, method, settings):
    dev = train(small, tmp_path / "a", method, settings=settings).metrics["dev"]
    model = seb_gcn.load(shutil.move(tmp_path / "a", tmp_path / "moved"), "cpu")
    files = {path.name for path in (tmp_path / "moved").iterdir()}
    assert files <= MODEL_FILES
    texts, labels = zip(*UNSEEN, strict=True)
    assert dev["accuracy"] == 1 and model.predict(texts) == list(labels)

    odd = ["?", "鑫", "L0 __label__1", toy.SPORT * 200]
    together = model.predict_proba([*texts[:3], *odd])
    alone = np.concatenate([model.predict_proba([text]) for text in [*texts[:3], *odd]])
    assert together == pytest.approx(alone, abs=0.02)

    answer = model.explain("足球冠军球队的教练\n市场。")
    assert answer.label == "体育" and answer.sentences[0].syntax == []
    assert answer.sentences[0].attention > 0.9
    assert sum(word.attention for word in answer.sentences[0].words) == pytest.approx(1)
    with pytest.raises(SebGcnError, match="no parts"):
        model.predict(texts, without=["syntax"])

    for name in {"model.safetensors", "lexicon.safetensors", "fasttext.bin"} & files:
        (tmp_path / "moved" / name).write_bytes((tmp_path / "moved" / name).read_bytes()[:200])
    with pytest.raises(SebGcnError, match="damaged"):
        seb_gcn.load(tmp_path / "moved")


@pytest.mark.parametrize("method", ["textgmcn", "fasttext", "tfidf-svm"])
def test_the_seed_decides_a_rivals_answers(small, tmp_path, method):
    first, second = (train(small, tmp_path / name, method) for name in "ab")
    assert (first.predict_proba([toy.SPORT]) == second.predict_proba([toy.SPORT])).all()


def test_a_method_of_two_stages_resumes_in_its_second(small, tmp_path, monkeypatch):
    straight = train(small, tmp_path / "straight", "textgmcn")
    watch, stopped = stopping.EarlyStopping.__call__, []

    def failing(self, step, steps, loss):
        if self.folder.name == "round-0" and step == 7 and not stopped:
            stopped.append(step)
            raise KeyboardInterrupt
        return watch(self, step, steps, loss)

    monkeypatch.setattr(stopping.EarlyStopping, "__call__", failing)
    monkeypatch.setattr("seb_gcn.training.loop.REPORT_EVERY", 0)
    with pytest.raises(KeyboardInterrupt):
        train(small, tmp_path / "resumed", "textgmcn")
    resumed = train(small, tmp_path / "resumed", "textgmcn")
    torch.testing.assert_close(*(m.predict_proba([toy.SPORT]) for m in (resumed, straight)))


def test_unlabelled_texts_join_the_graph_only_when_asked(tmp_path, capfd):
    (tmp_path / "a.csv").write_text(as_csv([("text", "label"), *ROWS]), "utf-8")
    (tmp_path / "b.txt").write_text("足球球队的守门员\n守门员和教练\n", "utf-8")
    command = ["train", str(tmp_path / "a.csv"), "--method", "textgcn", "--set", "hidden=16", "-o"]
    assert main([*command, str(tmp_path / "plain")]) == 0
    assert main([*command, str(tmp_path / "both"), "--transductive", str(tmp_path / "b.txt")]) == 0
    assert seb_gcn.load(tmp_path / "plain").neighbours("守门员") == {"cooccurrence": []}
    assert seb_gcn.load(tmp_path / "both").neighbours("守门员")["cooccurrence"]
    capfd.readouterr()
    assert main(["classify", "守门员", "--json", "--model", str(tmp_path / "both")]) == 0
    assert json.loads(capfd.readouterr().out)["label"] == "体育"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "gcn"}, "The methods are"),
        ({"method": "textgcn", "settings": {"s": 1}}, "no setting 's'"),
        ({"method": "text-gwnn", "settings": {"s": "nan"}}, "from 0.01 to 5"),
        ({"method": "textgcn", "settings": {"hidden": 2.5}}, "whole number"),
        ({"method": "textgcn", "settings": {"nodes": "字"}}, "words, characters"),
        ({"method": "textgcn", "without": ["syntax"]}, "no parts"),
        ({"method": "textcnn", "learning_rate": 0.01}, "--set rate"),
        ({"method": "textcnn", "transductive": ["足球"]}, "Only these methods"),
        ({"method": "fasttext"}, r"pip install \"\.\[fasttext\]\""),
    ],
)
def test_a_bad_choice_is_named_before_any_work(tmp_path, monkeypatch, options, message):
    monkeypatch.setattr(listing, "find_spec", lambda name: None)
    with pytest.raises(SebGcnError, match=message):
        seb_gcn.train(ROWS, tmp_path / "model", quiet=True, **options)
    assert not list(tmp_path.iterdir())

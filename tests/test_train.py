"""Training on a user's own labels, mostly from tiny stand-in weights."""

import errno
import json
import shutil
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import torch
from transformers import ErnieConfig, ErnieForMaskedLM

import seb_gcn
from seb_gcn import SebGcnError
from seb_gcn.catalogue import MODEL_FILES
from seb_gcn.cli import main
from seb_gcn.jobs import background, results
from seb_gcn.jobs.job import Request
from seb_gcn.jobs.task import delete_job
from seb_gcn.jobs.training import TrainingJob
from seb_gcn.jobs.workspace import Workspace
from seb_gcn.tables.labelled import Labelled
from seb_gcn.tables.reader import open_table
from seb_gcn.training import pretrained, stopping
from seb_gcn.training.data import prepare
from seb_gcn.training.options import Options
from tests import toy
from tests.test_reader import as_csv

ROWS = toy.headlines(100)
FIXTURES = Path(__file__).parent / "fixtures"


def weights(folder):
    return [path.read_bytes() for path in sorted(folder.glob("*.safetensors"))]


def finish(job):
    deadline = time.monotonic() + 180
    while background.keep_running(job, None, "cpu") and time.monotonic() < deadline:
        time.sleep(0.2)
    assert job.finished, job.failure


def test_33_rows_train_from_the_command_line(tmp_path, capfd):
    rows = [(text, {"体育": " 10", "财经": 2}[label]) for text, label in toy.headlines(33)]
    (tmp_path / "a.csv").write_bytes(as_csv([("标题", "类别"), *rows]).encode("gbk"))
    assert main(["train", str(tmp_path / "a.csv"), "-o", str(tmp_path / "new" / "model")]) == 0
    printed, told = capfd.readouterr()
    assert "Duplicates" in told and "Expected time" in told
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["model"]
    moved = seb_gcn.load(shutil.move(printed.strip(), tmp_path / "moved"))
    assert moved.labels == ["2", "10"]
    assert moved.predict([toy.SPORT, toy.FINANCE]) == ["10", "2"]
    assert {path.name for path in (tmp_path / "moved").iterdir()} == MODEL_FILES - {"fasttext.bin"}


def test_the_seed_decides_the_model(small, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        seb_gcn.train(ROWS, tmp_path / name, seed=seed, **small)
    assert weights(tmp_path / "a") == weights(tmp_path / "b") != weights(tmp_path / "c")


def test_a_failed_run_spares_the_old_model_and_resumes_to_the_same_weights(
    small, tiny_folder, tmp_path, monkeypatch
):
    seb_gcn.train(ROWS, tmp_path / "straight", **small)
    folder = shutil.copytree(tiny_folder, tmp_path / "model")
    with pytest.raises(SebGcnError, match="--overwrite"):
        seb_gcn.train(ROWS, folder, **small)

    watch, seen = stopping.EarlyStopping.__call__, []

    def failing(self, step, steps, loss):
        seen.append(step)
        if len(seen) == 30:
            raise OSError(errno.ENOSPC, "full")
        return watch(self, step, steps, loss)

    monkeypatch.setattr(stopping.EarlyStopping, "__call__", failing)
    monkeypatch.setattr("seb_gcn.training.loop.REPORT_EVERY", 0)
    with pytest.raises(OSError, match="full"):
        seb_gcn.train(ROWS, folder, overwrite=True, **small)
    assert weights(folder) == weights(tiny_folder)
    monkeypatch.setattr(pretrained, "start_encoder", None)  # a resumed run has its own copy
    seb_gcn.train(ROWS, folder, overwrite=True, **small)
    assert seen[29:32] == [30, 30, 31]
    assert weights(folder) == weights(tmp_path / "straight")


def test_a_folder_of_other_files_is_never_replaced(small, tiny_folder, tmp_path):
    folder = shutil.copytree(tiny_folder, tmp_path / "model")
    (folder / "notes.txt").write_text("mine")
    for output in (folder, folder / "notes.txt", folder / "model.json"):
        with pytest.raises(SebGcnError, match="not a model's"):
            seb_gcn.train(ROWS, output, overwrite=True, **small)


def test_a_model_that_is_wrong_on_dev_rows_flags_everything(small, tmp_path):
    flipped = [(text, {"体育": "财经", "财经": "体育"}[b]) for text, b in toy.headlines(20, seed=1)]
    model = seb_gcn.train(ROWS, tmp_path / "model", dev=flipped, **small)
    assert model.settings.review_below == 1


def test_it_stops_when_neither_score_nor_loss_improves_and_keeps_the_best(tmp_path):
    # A lucky first check, the real best at the third, and the lowest loss at the fourth.
    script = iter([(0.9, 5), (0.5, 4), (0.8, 3), (0.7, 2), (0.6, 3), (0.7, 4), (1.0, 0)])
    network = torch.nn.Linear(1, 1)

    def measure():
        score, loss = next(script)
        torch.nn.init.constant_(network.weight, score)
        return {"dev_f1": score, "dev_accuracy": score, "dev_loss": loss}

    schedule = stopping.Schedule(checks=10, patience=2, first=2)
    watch = stopping.EarlyStopping(network, measure, tmp_path, lambda *_: None, schedule, 0)
    assert [watch(step, 10, torch.zeros(())) for step in range(1, 7)] == [True] * 5 + [False]
    watch.restore_best()
    assert network.weight.item() == pytest.approx(0.8)


def test_a_dictionary_and_missing_parts_stay_with_their_model(small, tiny, tmp_path):
    (tmp_path / "words.txt").write_text("球隊教練 50 n\n\n联赛冠军\n", "gbk")
    chosen = {"dictionary": tmp_path / "words.txt", "without": ["syntax", "bigru"]}
    model = seb_gcn.train(ROWS, tmp_path / "model", **chosen, **small)

    def words(classifier):
        return {word.text for word in classifier.explain(toy.SPORT).sentences[0].words}

    assert "球队教练" in words(model) - words(tiny)
    assert model.predict([toy.SPORT, toy.FINANCE]) == ["体育", "财经"]
    whole, off = (model.predict_proba([toy.SPORT], parts) for parts in ([], chosen["without"]))
    assert (whole == off).all()
    assert model.accuracy() > 0.8


def test_checkpoints_in_ernie_3s_and_ltps_published_layouts_train(small, tmp_path):
    ernie, ltp, reader = tmp_path / "ernie", tmp_path / "ltp", toy.parser()
    vocabulary = ["[PAD]", "[CLS]", "[SEP]", "[MASK]", *reader.tokenizer.vocabulary[5:], "[UNK]"]
    sizes = {name: value for name, value in toy.encoder().config.items() if name != "model_type"}
    published = ErnieForMaskedLM(ErnieConfig(**sizes, use_task_id=True, task_type_vocab_size=3))
    published.config.save_pretrained(ernie)
    torch.save(published.state_dict(), ernie / "pytorch_model.bin")
    (ernie / "vocab.txt").write_text("\n".join(vocabulary), "utf-8")
    reader.save(ltp)
    (ltp / "model.safetensors").unlink()
    torch.save(reader.module.state_dict(), ltp / "pytorch_model.bin")

    started = pretrained.start_encoder(str(ernie)).transformer.state_dict()
    assert "embeddings.task_type_embeddings.weight" in started
    assert all(torch.equal(published.ernie.state_dict()[name], started[name]) for name in started)
    chosen = small | {"preset": "paper", "encoder": ernie, "parser": ltp}
    seb_gcn.train(ROWS, tmp_path / "model", **chosen)
    torch.save({}, ernie / "pytorch_model.bin")
    with pytest.raises(SebGcnError, match="no weights for"):
        seb_gcn.train(ROWS, tmp_path / "empty", **chosen)

    for folder in (ernie, ltp):
        shutil.rmtree(folder)
    model = seb_gcn.load(tmp_path / "model")
    assert model.predict([toy.SPORT, toy.FINANCE]) == ["体育", "财经"]
    assert model.settings.built_from["en"] == "Encoder: ernie. Parser: ltp."


def test_a_refused_download_names_the_ways_out_and_leaves_nothing(spawn, tmp_path, monkeypatch):
    class Refusing(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(403)

    (tmp_path / "a.csv").write_text(as_csv([("text", "label"), *ROWS]), "utf-8")
    with HTTPServer(("127.0.0.1", 0), Refusing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        arguments = tmp_path / "a.csv", "-o", tmp_path / "out" / "model", "--preset=paper"
        process = spawn("train", *arguments, stderr=subprocess.PIPE)
        told = process.communicate()[1]
        hub.shutdown()
    assert process.returncode == 1 and "Traceback" not in told
    assert all(way in told for way in ("HF_ENDPOINT", "local folder", "--preset compact"))
    assert not list((tmp_path / "out").iterdir())


def test_a_workspaces_model_trains_after_a_cancel_and_outlives_deletion_in_a_job(small, tmp_path):
    workspace, data = Workspace(None), prepare([*map(Labelled._make, ROWS)])
    options = Options(str(small["encoder"]), str(small["parser"]), epochs=6, encoder_rate=3e-3)
    training = workspace.add_training("我的 模型", data, options)
    with pytest.raises(SebGcnError, match="no other model"):
        workspace.add_training(" 我的  模型", data, options)
    assert not Workspace("0" * 32).trainings()
    training.run("cpu", lambda progress: progress.stage == "training" and training.cancel())
    assert not training.finished and not background.keep_running(training, None, "cpu")
    background.resume(training)
    finish(training)
    assert not (training.folder / "work").exists()

    (tmp_path / "a.csv").write_text(f"text\n{toy.SPORT}\n{toy.FINANCE}\n1\n", "utf-8")
    layout = open_table(tmp_path / "a.csv").layout
    request = Request(str(tmp_path / "a.csv"), layout, ["text"], None, training.name, [], "en")
    job = workspace.add_job(request, training.model_folder)
    delete_job(training.folder)
    finish(job)
    results.correct(job, {1: "体育"})
    everything = results.reviewed_rows(job, with_flagged=True)
    assert everything[:2] == [(toy.SPORT, "体育"), (toy.FINANCE, "体育")]
    trusted = results.reviewed_rows(job, with_flagged=False)
    assert everything[1] in trusted and everything[2] not in trusted


def test_a_model_stored_in_format_1_gives_the_answers_that_it_gave(monkeypatch):
    monkeypatch.setattr("seb_gcn.devices.fast_dtype", lambda device: torch.float32)
    job = TrainingJob(FIXTURES / "training-format-1")
    model = seb_gcn.load(job.model_folder, "cpu")
    answers = json.loads((job.folder / "answers.json").read_bytes())
    assert (job.name, job.finished, model.labels) == ("示例", True, ["体育", "财经"])
    assert model.predict_proba(answers)[:, 0] == pytest.approx(list(answers.values()), abs=1e-4)

"""Each method's model, and a comparison, as 0.1.0 stored them."""

import json
import tarfile
from pathlib import Path

import pytest
import torch

import seb_gcn
from seb_gcn.jobs.comparison import ComparisonJob


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    with tarfile.open(Path(__file__).parent / "fixtures" / "methods-format-1.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def test_each_method_gives_the_answers_that_it_gave(stored, monkeypatch):
    monkeypatch.setattr("seb_gcn.devices.fast_dtype", lambda device: torch.float32)
    answers = json.loads((stored / "answers.json").read_bytes())
    assert len(answers) == 12
    for method, given in answers.items():
        now = seb_gcn.load(stored / method, "cpu").predict_proba(given)[:, 0]
        assert now == pytest.approx(list(given.values()), abs=1e-4), method


def test_a_comparison_still_finds_its_runs(stored):
    job = ComparisonJob(stored / "comparison")
    assert job.finished and [each["seeds"] for each in job.results()["methods"]] == [2, 2]
    assert job.results() == json.loads((job.folder / "results.json").read_bytes())

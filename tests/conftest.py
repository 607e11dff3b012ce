import os
import subprocess
import sys

import pytest
import torch
from hypothesis import settings

import seb_gcn
from seb_gcn.model.saving import Model, Settings, save_model
from seb_gcn.training.fit import fit
from tests import toy

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("SEB_GCN_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def news():
    return seb_gcn.load(device="cpu")


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    """A two-class model of a few kilobytes, really trained."""
    network, parser, examples = toy.untrained(torch.device("cpu"))
    fit(network, examples, toy.TRAINING)
    folder = tmp_path_factory.mktemp("tiny")
    save_model(Model(network, parser, Settings(list(toy.WORDS), reading_budget=100)), folder)
    return folder


@pytest.fixture(scope="session")
def tiny(tiny_folder):
    return seb_gcn.load(tiny_folder, device="cpu")


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """Options for `train` that start from weights of a few kilobytes."""
    folder = tmp_path_factory.mktemp("small")
    toy.encoder().save(folder / "encoder")
    toy.parser().save(folder / "parser")
    weights = {name: folder / name for name in ("encoder", "parser")}
    return {**weights, "learning_rate": 3e-3, "epochs": 6, "device": "cpu", "quiet": True}


@pytest.fixture
def spawn():
    """Start `seb-gcn` with arguments, as a process that ends with the test."""
    processes = []

    def start(*arguments, **options):
        command = [sys.executable, "-m", "seb_gcn", *map(str, arguments)]
        processes.append(subprocess.Popen(command, env=os.environ, text=True, **options))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()

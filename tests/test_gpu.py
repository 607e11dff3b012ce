import numpy as np
import pytest
import torch

import seb_gcn
from seb_gcn.methods.listing import METHODS
from seb_gcn.training.fit import fit
from seb_gcn.training.measure import is_right, logits_of
from tests import toy
from tests.test_classifier import HARD, HEADLINES
from tests.test_methods import ROWS, UNSEEN, train

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


def test_the_gpu_is_chosen_and_gives_the_cpus_labels(news):
    model = seb_gcn.load()
    assert model.device.type == "cuda"
    texts = [*HEADLINES, HARD["long"], HARD["unpunctuated"]] * 20  # enough to start the workers
    assert model.predict(texts) == news.predict(texts)
    assert np.array_equal(model.predict_proba(texts), model.predict_proba(texts))


def test_a_short_training_run_learns():
    network, _, examples = toy.untrained(torch.device("cuda"))
    fit(network, examples, toy.TRAINING)
    assert is_right(logits_of(network, examples), examples).mean() >= 0.95


@pytest.mark.parametrize("method", METHODS)
def test_a_method_trained_on_the_gpu_answers_on_both_devices(small, tmp_path, method):
    trained = train(small | {"device": "cuda"}, tmp_path / "model", method)
    texts, labels = zip(*UNSEEN, strict=True)
    for model in (trained, seb_gcn.load(tmp_path / "model", "cpu")):
        assert model.predict(texts) == list(labels)
        assert model.explain(toy.SPORT).label == "体育"


def test_the_seed_decides_a_model_on_the_gpu(tmp_path):
    options = {"device": "cuda", "epochs": 2, "quiet": True}
    first, second = (seb_gcn.train(ROWS, tmp_path / name, **options) for name in "ab")
    assert np.array_equal(first.predict_proba(HEADLINES), second.predict_proba(HEADLINES))

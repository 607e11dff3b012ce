import numpy as np
import pytest
import torch

import seb_gcn
from seb_gcn.training.fit import fit
from seb_gcn.training.measure import is_right, logits_of
from tests import toy
from tests.test_classifier import HARD, HEADLINES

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

from dataclasses import replace
from math import log
from unittest.mock import patch

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as some

from seb_gcn.model.bigru import Level
from seb_gcn.parts import EVERYTHING, every_setting
from seb_gcn.training import loop
from seb_gcn.training.examples import Example, label_losses, mean_loss
from seb_gcn.training.fit import fit
from seb_gcn.training.measure import fit_temperature, logits_at, review_threshold
from seb_gcn.training.optimiser import Optimiser
from tests import toy

CPU = torch.device("cpu")


def test_a_trained_model_is_right_at_every_setting(tiny):
    texts, labels = zip(*toy.headlines(30, seed=1), strict=True)
    for on in every_setting():
        assert np.mean(np.array(tiny.predict(texts, EVERYTHING - on)) == labels) >= 0.9, on


@torch.no_grad()
def test_a_level_is_a_bigru_plus_its_input_pooled_by_attention():
    torch.manual_seed(0)
    level, items = Level(8), torch.randn(9, 8)
    pooled, weights = level(items, torch.tensor([2, 4, 3]), EVERYTHING)
    states = level.gru(items[2:6])[0] + items[2:6]
    expected = level.score(states).squeeze(1).softmax(0)
    torch.testing.assert_close(weights[2:6], expected)
    torch.testing.assert_close(pooled[1], expected @ states)
    plain, _ = level(items, torch.tensor([2, 4, 3]), frozenset())
    torch.testing.assert_close(plain[2], items[6:].mean(0))


def test_several_right_labels_add_their_probabilities():
    logits = torch.tensor([[0.5, 0.3, 0.2]] * 2).log()
    assert label_losses(logits, [(0, 2), (1,)]).tolist() == pytest.approx([-log(0.7), -log(0.3)])


def test_a_teachers_probabilities_share_the_loss_with_the_label():
    logits = torch.tensor([[0.8, 0.2]]).log()
    taught = mean_loss(logits, [Example(None, (0,), taught=(0.5, 0.5))], smoothing=0)
    assert taught.item() == pytest.approx(-0.4 * log(0.8) - 0.6 * log(0.16) / 2)
    assert mean_loss(logits, [Example(None, (0,))], smoothing=0).item() == pytest.approx(-log(0.8))


def test_an_interrupted_run_ends_with_the_same_weights(tmp_path, monkeypatch):
    training = replace(toy.TRAINING, epochs=1)
    whole, _, examples = toy.untrained(CPU)
    fit(whole, examples, training)

    steps, step = [], Optimiser.step

    def stop_once(self, progress):
        steps.append(progress)
        if len(steps) == 4:
            raise KeyboardInterrupt
        step(self, progress)

    monkeypatch.setattr(loop, "REPORT_EVERY", -1)
    monkeypatch.setattr(Optimiser, "step", stop_once)
    with pytest.raises(KeyboardInterrupt):
        fit(toy.untrained(CPU)[0], examples, training, tmp_path / "run.pt")
    resumed = toy.untrained(CPU)[0]
    fit(resumed, examples, training, tmp_path / "run.pt")
    assert len(steps) == 7
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict())


def test_training_out_of_memory_takes_the_same_step_in_pieces():
    def train(room):
        torch.manual_seed(0)
        line = torch.nn.Linear(1, 1)

        def loss_of(numbers):
            if len(numbers) > room:
                raise torch.OutOfMemoryError
            return (line(torch.tensor(numbers)[:, None]) - 1).square().mean()

        steps = [[0.1, 0.5, -0.3, 0.2, 0.9]] * 5
        loop.run_steps(line, Optimiser([(line.parameters(), 0.1)], CPU), steps, loss_of)
        return line.state_dict()

    torch.testing.assert_close(train(room=2), train(room=5), atol=0.01, rtol=0)


def test_measuring_many_settings_at_once_matches_running_each():
    network, _, examples = toy.untrained(CPU)
    settings = every_setting()[::9]
    for on, logits in zip(settings, logits_at(network.eval(), examples, settings), strict=True):
        torch.testing.assert_close(logits, logits_at(network, examples, [on])[0])


def test_temperature_undoes_overconfidence():
    examples = [Example(None, (label,)) for label in [0] * 4000 + [1] * 1000]
    logits = 3 * torch.tensor([[0.8, 0.2]] * 5000).log()
    assert fit_temperature(logits, examples) == pytest.approx(3, abs=0.05)
    assert fit_temperature(logits[:3], examples[:3]) > 0.9  # three right rows prove little


def test_the_review_threshold_keeps_as_many_rows_as_it_can():
    confidence = np.array([0.9, 0.8, 0.7, 0.6, 0.5])
    assert review_threshold(confidence, np.array([1, 0, 1, 1, 0]), 0.75) == 0.6
    assert review_threshold(confidence, np.zeros(5), 0.75) == 1
    assert review_threshold(np.array([0.99, 0.98]), np.array([True, True]), 0.9) == 0


@given(
    some.lists(
        some.lists(some.sampled_from(["足球", "市场", "abc", "赛"]), min_size=1, max_size=30),
        min_size=1,
        max_size=9,
    )
)
def test_sentences_that_share_a_row_do_not_see_each_other(sentences):
    encoder, cpu = toy.encoder().eval(), torch.device("cpu")
    alone = []
    for words in sentences:
        tokens = encoder.tokenizer.pack([words], cpu)
        states = encoder.transformer(tokens.ids).last_hidden_state[tokens.inner]
        alone += [word.mean(0) for word in states.split(tokens.sizes.tolist())]
    with patch("seb_gcn.devices.fast_dtype", return_value=torch.float32):
        assert torch.allclose(encoder(sentences), torch.stack(alone), atol=1e-5)

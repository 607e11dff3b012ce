"""Score a network on parsed examples, and calibrate its confidence."""

from collections.abc import Iterator, Sequence
from itertools import batched
from typing import Any

import numpy as np
import torch
from scipy.optimize import minimize_scalar

from seb_gcn.model.network import Network
from seb_gcn.model.predictor import Predictor
from seb_gcn.model.saving import Settings
from seb_gcn.parts import EVERYTHING, Parts, every_setting, setting_name
from seb_gcn.text.document import Document
from seb_gcn.training.examples import Example, label_losses


@torch.inference_mode()
def logits_of(
    network: Predictor, examples: Sequence[Example], on: Parts = EVERYTHING
) -> torch.Tensor:
    return torch.cat([network.logits(documents, on) for documents in _batches(examples)]).cpu()


@torch.inference_mode()
def logits_at(
    network: Network, examples: Sequence[Example], settings: Sequence[Parts]
) -> torch.Tensor:
    """Return settings × examples × classes, running the GCNs and the encoder only once."""
    batches = []
    for documents in _batches(examples):
        inputs = network.describe(documents, frozenset().union(*settings))
        batches.append(
            torch.stack([network.decide(documents, inputs, on).logits for on in settings])
        )
    return torch.cat(batches, dim=1).cpu()


def _batches(examples: Sequence[Example]) -> Iterator[Sequence[Document]]:
    return batched((example.document for example in examples), 128, strict=False)


def is_right(logits: torch.Tensor, examples: Sequence[Example]) -> np.ndarray:
    guesses = zip(logits.argmax(1).tolist(), examples, strict=True)
    return np.array([guess in example.labels for guess, example in guesses])


def accuracy_by_setting(
    network: Network, examples: Sequence[Example], within: Parts = EVERYTHING
) -> dict[str, Any]:
    settings = every_setting(within)
    accuracy = {
        setting_name(on): round(float(is_right(logits, examples).mean()), 4)
        for on, logits in zip(settings, logits_at(network, examples, settings), strict=True)
    }
    return {"rows": len(examples), "accuracy": accuracy}


def calibrate(
    settings: Settings, logits: torch.Tensor, dev: Sequence[Example], accuracy: float
) -> None:
    """Set the temperature, and the threshold above which dev rows reach `accuracy`."""
    settings.temperature = round(fit_temperature(logits, dev), 3)
    confidence = (logits / settings.temperature).softmax(1).amax(1).numpy()
    threshold = review_threshold(confidence, is_right(logits, dev), accuracy)
    settings.review_below = round(max(threshold, 0.5), 3)  # less is likelier wrong than right


def fit_temperature(logits: torch.Tensor, examples: Sequence[Example]) -> float:
    """The divisor of the logits that makes the right labels likeliest.

    A weak pull towards 1 keeps a handful of rows, all of them right, from making it tiny.
    """
    labels = [example.labels for example in examples]
    best = minimize_scalar(
        lambda t: float(label_losses(logits / t, labels).sum()) + 3 * np.log(t) ** 2,
        bounds=(0.05, 5),
    )
    return float(best.x)


def review_threshold(confidence: np.ndarray, right: np.ndarray, accuracy: float) -> float:
    """The lowest confidence such that the rows at or above it reach `accuracy`; 1 if none does."""
    if right.mean() >= accuracy:
        return 0.0  # not the least confidence seen, which may be near 1 among a few easy rows
    order = np.argsort(-confidence)
    running = right[order].cumsum() / np.arange(1, len(order) + 1)
    return float(confidence[order][running >= accuracy].min(initial=1.0))

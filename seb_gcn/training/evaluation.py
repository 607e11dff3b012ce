"""How well a model's probabilities match people's labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from seb_gcn.errors import Message, SebGcnError
from seb_gcn.screening import refusal
from seb_gcn.tables.labelled import Labelled
from seb_gcn.text.normalise import normalise
from seb_gcn.training.data import listed

BINS = 10
CONFIDENT = 0.9  # a disagreement at this confidence suggests a wrong label
_Z = 1.959964


@dataclass(frozen=True)
class Exam:
    """The rows that a model can be scored on, and an account of the rest."""

    rows: list[int]  # counted from 1
    texts: list[str]
    truth: list[int]
    unknown_labels: dict[str, int]
    unusable_rows: int

    @property
    def remarks(self) -> list[Message]:
        remarks = []
        if self.unknown_labels:
            count, names = sum(self.unknown_labels.values()), listed(self.unknown_labels, 30)
            remarks.append(
                Message(
                    f"Not scored, as the model does not know their labels: {count:,} ({names})",
                    f"模型没有这些标签，未计分的行：{count:,}（{names}）",
                )
            )
        if self.unusable_rows:
            remarks.append(
                Message(
                    f"Not scored, having no label or no usable text: {self.unusable_rows:,}",
                    f"没有标签或没有可用文本，未计分的行：{self.unusable_rows:,}",
                )
            )
        return remarks


def set_exam(rows: Sequence[Labelled], labels: Sequence[str]) -> Exam:
    """A label also matches in another case, width or script."""
    exact = {label: number for number, label in enumerate(labels)}
    folded = {normalise(label)[0]: number for label, number in exact.items()}
    usable = [(at, row) for at, row in enumerate(rows, 1) if row.label and not refusal(row.text)]
    found = Counter(row.label for _, row in usable)
    numbers = {label: exact.get(label, folded.get(normalise(label)[0], -1)) for label in found}
    known = [(at, row) for at, row in usable if numbers[row.label] >= 0]
    if not known:
        theirs, ours = listed(found) or "-", listed(labels, 30)
        raise SebGcnError(
            f"No row has both text and one of the model's labels. The file has: {theirs}. "
            f"The model has: {ours}.",
            f"没有任何一行同时具有文本和模型的标签。文件中的标签：{theirs}。模型的标签：{ours}。",
        )
    return Exam(
        [at for at, _ in known],
        [row.text for _, row in known],
        [numbers[row.label] for _, row in known],
        {label: count for label, count in found.most_common() if numbers[label] < 0},
        len(rows) - len(usable),
    )


def wilson_interval(share: float, rows: int) -> list[float]:
    spread = _Z * (share * (1 - share) / rows + (_Z / rows / 2) ** 2) ** 0.5
    ends = (share + _Z**2 / rows / 2 + sign * spread for sign in (-1, 1))
    return [min(1.0, max(0.0, end / (1 + _Z**2 / rows))) for end in ends]


def reliability(confidence: np.ndarray, right: np.ndarray) -> tuple[list[dict[str, float]], float]:
    """Accuracy in equal bins of confidence, and the expected calibration error."""
    numbers = np.minimum((confidence * BINS).astype(int), BINS - 1)
    bins = [
        {
            "confidence": confidence[inside].mean().item(),
            "accuracy": right[inside].mean().item(),
            "rows": inside.sum().item(),
        }
        for inside in (numbers == number for number in np.unique(numbers))
    ]
    gaps = (each["rows"] * abs(each["confidence"] - each["accuracy"]) for each in bins)
    return bins, sum(gaps) / len(right)


def score(probabilities: np.ndarray, truth: Sequence[int], labels: Sequence[str]) -> dict[str, Any]:
    """Macro F1 is the mean over the classes that have rows. Confusion is truth × prediction."""
    guess, confidence = probabilities.argmax(1), probabilities.max(1).astype(float)
    right = guess == truth
    confusion = np.zeros((len(labels), len(labels)), int)
    np.add.at(confusion, (truth, guess), 1)
    hits, rows, guessed = confusion.diagonal(), confusion.sum(1), confusion.sum(0)
    f1 = 2 * hits / np.maximum(rows + guessed, 1)
    columns = {
        "precision": hits / np.maximum(guessed, 1),
        "recall": hits / np.maximum(rows, 1),
        "f1": f1,
        "rows": rows,
    }
    bins, calibration_error = reliability(confidence, right)
    return {
        "rows": len(truth),
        "accuracy": right.mean().item(),
        "accuracy_interval": wilson_interval(right.mean().item(), len(truth)),
        "macro_f1": f1[rows > 0].mean().item(),
        "calibration_error": calibration_error,
        "per_class": {
            label: {name: column[at].item() for name, column in columns.items()}
            for at, label in enumerate(labels)
        },
        "labels": list(labels),
        "confusion": confusion.tolist(),
        "reliability": bins,
    }


def evaluate(exam: Exam, probabilities: np.ndarray, labels: Sequence[str]) -> dict[str, Any]:
    """The object that `seb-gcn evaluate --json` prints."""
    guess, confidence = probabilities.argmax(1), probabilities.max(1)
    disagreements = [
        {
            "row": exam.rows[at],
            "text": " ".join(exam.texts[at][:120].split()),
            "label": labels[exam.truth[at]],
            "predicted_label": labels[guess[at]],
            "confidence": confidence[at].item(),
        }
        for at in np.argsort(-confidence, kind="stable")
        if guess[at] != exam.truth[at] and confidence[at] >= CONFIDENT
    ]
    return {
        **score(probabilities, exam.truth, labels),
        "disagreements": disagreements,
        "unknown_labels": exam.unknown_labels,
        "unusable_rows": exam.unusable_rows,
    }

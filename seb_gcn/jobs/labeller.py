"""Label a job's texts on this machine. An unusable text gets a reason instead of an error."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from seb_gcn.jobs.job import Request
from seb_gcn.screening import doubt, refusal
from seb_gcn.text.batches import in_batches

if TYPE_CHECKING:
    from seb_gcn.classifier import Classifier

SAVE_EVERY = {"cpu": 48_000, "cuda": 1_000_000}  # characters: a few seconds' work


class Verdict(NamedTuple):
    label: str | None
    confidence: float | None
    note: str  # empty unless the row needs review
    probabilities: bytes | None  # little-endian float32, in the order of the model's labels


type Labeller = Callable[[Iterable[str]], Iterator[list[Verdict]]]  # yields in order, in batches


def local_labeller(classifier: Classifier, request: Request) -> Labeller:
    budget, size = classifier.settings.reading_budget, SAVE_EVERY[classifier.device.type]
    return lambda texts: (
        label_texts(classifier, batch, request) for batch in in_batches(texts, budget, size)
    )


def label_texts(classifier: Classifier, texts: Sequence[str], request: Request) -> list[Verdict]:
    problems = list(map(refusal, texts))
    usable = [text for text, problem in zip(texts, problems, strict=True) if not problem]
    answers = iter(classifier.predict_proba(usable, request.without))
    labels, verdicts = classifier.labels, []
    for text, problem in zip(texts, problems, strict=True):
        if problem:
            verdicts.append(Verdict(None, None, problem.say(request.language), None))
            continue
        row = next(answers)
        best = int(row.argmax())
        reason = doubt(text, row[best], classifier.settings.review_below)
        note = reason.say(request.language) if reason else ""
        verdicts.append(Verdict(labels[best], float(row[best]), note, row.astype("<f4").tobytes()))
    return verdicts

"""What a bundled model's card reports, measured on the test sets through the public API."""

import logging
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import opencc

from recipes.corpora import Row
from recipes.datelines import DATELINE
from recipes.topics import Topics
from seb_gcn.classifier import Classifier
from seb_gcn.screening import doubt
from seb_gcn.training.evaluation import reliability

SAMPLE = 300  # rows, of a corpus for `forms`, and in all for `highlights`
_TRADITIONAL, _SIMPLIFIED = opencc.OpenCC("s2twp"), opencc.OpenCC("tw2sp")
FORMS: dict[str, Callable[[str, str], str]] = {  # of a title and a body
    "As published": lambda title, body: f"{title}\n{body}",
    "Headline alone": lambda title, body: title,
    "Body alone": lambda title, body: body,
    "In the other script": lambda title, body: _other_script(f"{title}\n{body}"),
    "No dateline": lambda title, body: f"{title}\n{DATELINE.sub('', body)}",
    "A stranger's dateline": lambda title, body: (
        f"{title}\n〔記者林明／高雄報導〕{DATELINE.sub('', body)}"
    ),
}
log = logging.getLogger(__name__)


def share(flags: Sequence[bool] | np.ndarray) -> float:
    return round(float(np.mean(flags)), 4)


def mean_label_accuracy(rows: list[Row], right: np.ndarray, fewest: int = 50) -> dict[str, float]:
    """Accuracy averaged over the labels that have enough rows, with its 95% margin."""
    by_label = defaultdict(list)
    for row, hit in zip(rows, right, strict=True):
        by_label[row.label].append(hit)
    groups = [hits for hits in by_label.values() if len(hits) >= fewest]
    spread = sum(np.var(hits) / len(hits) for hits in groups) ** 0.5 / len(groups)
    score = share([np.mean(hits) for hits in groups])
    return {"score": score, "margin": round(1.96 * float(spread), 4), "rows": len(rows)}


def on_test_sets(model: Classifier, topics: Topics, corpora: Sequence[str]) -> dict[str, Any]:
    tests = {}
    answers: list[tuple[str, list[str]]] = []
    for corpus in corpora:
        rows = topics.rows(corpus, "test")
        guesses, confidence, flagged = _answer(model, rows)
        allowed = [topics.allowed[corpus][row.label] for row in rows]
        right = np.array([guess in each for guess, each in zip(guesses, allowed, strict=True)])
        tests[corpus] = {
            **mean_label_accuracy(rows, right),
            "flagged": share(flagged),
            "unflagged_accuracy": share(right[~flagged]),
            "calibration_error": round(reliability(confidence, right)[1], 4),
        }
        log.info("%s: %s", corpus, tests[corpus])
        answers += zip(guesses, allowed, strict=True)
    by_topic = {}
    for topic in topics.names:
        said = [topic in allowed for guess, allowed in answers if guess == topic]
        found = [guess == topic for guess, allowed in answers if allowed == [topic]]
        by_topic[topic] = {"precision": share(said), "recall": share(found), "rows": len(found)}
    return {"tests": tests, "topics": by_topic}


def forms(model: Classifier, topics: Topics, corpus: str) -> dict[str, float]:
    """Plain accuracy on the same articles, given in each form."""
    titled = [row for row in topics.rows(corpus, "test") if "\n" in row.text.strip()]
    rows = random.Random(0).sample(titled, SAMPLE)
    allowed = [topics.allowed[corpus][row.label] for row in rows]
    scores = {}
    for name, form in FORMS.items():
        guesses = model.predict([form(*row.text.strip().split("\n", 1)) for row in rows])
        scores[name] = share([guess in each for guess, each in zip(guesses, allowed, strict=True)])
    return scores


def outside(model: Classifier, topics: Topics, corpus: str, label: str) -> dict[str, float]:
    """How many rows are flagged, of a class that is none of the model's."""
    rows = [row for row in topics.corpora.rows(corpus, "test") if row.label == label]
    return {"rows": len(rows), "flagged": share(_answer(model, rows)[2])}


def highlights(model: Classifier, texts: list[str]) -> dict[str, float]:
    """The answer's mean probability with all the words that were read, and less a fifth of them."""
    draw, labels = random.Random(0), []
    versions: dict[str, list[str]] = {"whole": [], "attended": [], "random": []}
    for text in draw.sample(texts, SAMPLE):
        answer = model.explain(text)
        weights = {w: s.attention * w.attention for s in answer.sentences for w in s.words}
        fifth = max(1, round(len(weights) / 5))
        ranked = sorted(weights, key=weights.__getitem__)
        deleted = {"attended": ranked[-fifth:], "random": draw.sample(ranked, fifth), "whole": []}
        labels.append(model.labels.index(answer.label))
        for name, words in deleted.items():
            gone = {at for word in words for at in range(word.start, word.end)}
            spans = (range(each.start, each.end) for each in answer.sentences)
            kept = ("".join(text[at] for at in span if at not in gone) for span in spans)
            versions[name].append("\n".join(kept).strip() or "。")
    return {
        name: share(model.predict_proba(each)[range(SAMPLE), labels])
        for name, each in versions.items()
    }


def _answer(model: Classifier, rows: list[Row]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Each row's label, its confidence, and whether it is flagged."""
    probabilities = model.predict_proba([row.text for row in rows])
    confidence, below = probabilities.max(1), model.settings.review_below
    flagged = [bool(doubt(row.text, c, below)) for row, c in zip(rows, confidence, strict=True)]
    return [model.labels[n] for n in probabilities.argmax(1)], confidence, np.array(flagged)


def _other_script(text: str) -> str:
    """With Taiwan's words for the mainland's, or the other way round."""
    changed = (converter.convert(text) for converter in (_TRADITIONAL, _SIMPLIFIED))
    return min(changed, key=lambda other: len(set(other) & set(text)))

"""Fit a lexicon: one linear classifier for each class against the rest."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from seb_gcn.graphs.terms import count_terms
from seb_gcn.model.lexicon import LENGTHS, Lexicon, tf_idf
from seb_gcn.text.document import Document
from seb_gcn.training.examples import Example

MOST_WEIGHTS = 30_000_000  # so that very many classes get fewer terms
CANDIDATES = 4  # times as many terms as are kept compete in a first fit


class Terms:
    """The examples' terms, counted once for any number of fits."""

    def __init__(self, examples: Sequence[Example], graphs: Sequence[str], classes: int) -> None:
        self.rows = len(examples)
        documents = [example.document for example in examples]
        self.counted = {graph: _count(documents, graph) for graph in graphs}
        found = np.concatenate([hashes for _, hashes, _ in self.counted.values()])
        self.hashes, self.spread = np.unique(found, return_counts=True)
        self.right = np.zeros((len(examples), classes), bool)
        for row, example in enumerate(examples):
            self.right[row, list(example.labels)] = True
        # A label that allows several classes is weak evidence for each of them.
        allowed = self.right.sum(1, keepdims=True)
        shares = np.where(self.right & (allowed > 1), 0.5 / allowed, 1)
        self.weights = shares * np.array([example.weight for example in examples])[:, None]

    def commonest(self, most: int) -> np.ndarray:
        return _largest(self.spread, min(most, MOST_WEIGHTS // self.right.shape[1]))

    def most_telling(self, most: int, tick: Callable[[], object] = int) -> np.ndarray:
        """The terms that move a first fit's scores the most."""
        kept = self.commonest(CANDIDATES * most)
        if len(kept) <= most:
            return kept
        first = self.fit(kept, tick=tick)
        effect = np.linalg.norm(first.weights * first.units, axis=1) * self.spread[kept] ** 0.5
        return kept[_largest(effect, most)]

    def fit(
        self,
        kept: np.ndarray,
        c: float = 0.5,
        logistic: bool = False,
        tick: Callable[[], object] = int,  # called after each class
    ) -> Lexicon:
        # Loading a model imports this module too, and should not wait for scikit-learn.
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression
        from sklearn.svm import LinearSVC

        hashes = self.hashes[kept]
        rarity = (1 + np.log(self.rows / self.spread[kept])).astype(np.float16)
        features = sparse.csr_array((self.rows, len(hashes)))
        for graph, terms in self.counted.items():
            features += LENGTHS[graph] * tf_idf(terms, self.rows, hashes, rarity)
        learner = (
            LogisticRegression(alpha=1 / c, solver="newton-cg", tol=1e-5)
            if logistic
            else LinearSVC(C=c, dual=True, tol=0.1, random_state=0)
        )
        columns, units, bias = [], [], []
        for right, weights in zip(self.right.T, self.weights.T, strict=True):
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                learner.fit(features, right, sample_weight=weights.copy())
            units.append(np.abs(learner.coef_).max() / 127 or 1.0)
            columns.append((learner.coef_[0] / units[-1]).round().astype(np.int8))
            bias.append(learner.intercept_[0])
            tick()
        scales = (np.array(each, np.float32) for each in (units, bias))
        return Lexicon(hashes, rarity, np.stack(columns, axis=1), *scales)


def louder(lexicon: Lexicon, times: float) -> Lexicon:
    return replace(lexicon, units=lexicon.units * float(times), bias=lexicon.bias * float(times))


def _count(documents: Sequence[Document], graph: str) -> list[np.ndarray]:
    """In pieces, as counting takes several times the memory of its result."""
    pieces = []
    for start in range(0, len(documents), 1000):
        rows, hashes, counts = count_terms(documents[start : start + 1000], graph)
        pieces.append(((rows + start).astype(np.int32), hashes, counts.astype(np.int32)))
    return [np.concatenate(arrays) for arrays in zip(*pieces, strict=True)]


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` largest values, in order of place."""
    return np.sort(np.argsort(-values, kind="stable")[:count])

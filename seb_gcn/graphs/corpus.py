"""The training corpus's three word graphs, cut down to each word's strongest neighbours."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save
from scipy import sparse

from seb_gcn.graphs.article import count_pairs, scale_by_degree, word_pairs
from seb_gcn.parts import GRAPHS
from seb_gcn.text.document import Document

MIN_DOCUMENTS = 3  # a rarer word would only memorise its documents
MIN_PAIRS = 2
REACH = 5  # words this far apart in a sentence co-occur


@dataclass
class CorpusGraphs:
    """Word 0 stands for every unknown word and has no neighbours; unused places hold 0 too."""

    words: list[str]
    neighbours: np.ndarray  # graphs (the first, or all three) × words × places, strongest first
    strengths: np.ndarray  # the same shape

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def save(self, folder: Path) -> None:
        (folder / "words.txt").write_bytes("\n".join(self.words).encode())
        edges = {"neighbours": self.neighbours, "strengths": self.strengths}
        (folder / "graphs.safetensors").write_bytes(save(edges))

    @classmethod
    def load(cls, folder: Path) -> CorpusGraphs:
        words = (folder / "words.txt").read_text("utf-8").split("\n")
        return cls(words, **load_file(folder / "graphs.safetensors"))

    def around(self, word: str) -> dict[str, list[tuple[str, float]]]:
        """Each graph's neighbours of a normalised word, with the edges' strengths."""
        number = self.numbers.get(word, 0)
        rows = zip(GRAPHS, self.neighbours[:, number], self.strengths[:, number], strict=False)
        return {
            graph: [(self.words[n], float(s)) for n, s in zip(others, strengths, strict=True) if n]
            for graph, others, strengths in rows
        }


def build_graphs(documents: Sequence[Document], max_words: int, places: int) -> CorpusGraphs:
    """Build the graphs from training documents. A parse that they lack gives an empty graph."""
    frequency: Counter[str] = Counter()
    for document in documents:
        frequency.update({word for sentence in document.sentences for word in sentence.words})
    common = [word for word, count in frequency.items() if count >= MIN_DOCUMENTS]
    words = ["", *sorted(common, key=lambda word: (-frequency[word], word))[: max_words - 1]]
    # Punctuation keeps its vector, but would be every word's neighbour.
    nodes = {word: number for number, word in enumerate(words) if any(map(str.isalpha, word))}
    sentences = [sentence for document in documents for sentence in document.sentences]
    ids = np.fromiter((nodes.get(word, 0) for each in sentences for word in each.words), np.int32)

    kept = []
    for graph in GRAPHS:
        parsed = graph == "cooccurrence" or graph in sentences[0].arcs
        pairs = ids[word_pairs(sentences, graph, REACH)] if parsed else np.empty((0, 2), np.int32)
        counts = count_pairs(pairs[pairs.all(1) & (pairs[:, 0] != pairs[:, 1])], len(words))
        weights = positive_pmi(counts) if graph == "cooccurrence" else scale_by_degree(counts)
        # PMI favours pairs that are barely seen, so it is discounted by the evidence for it.
        if graph == "cooccurrence":
            weights.data *= np.log(counts.data)
        weights.data[counts.data < MIN_PAIRS] = 0
        kept.append(strongest(weights, places))
    return CorpusGraphs(words, *(np.stack(arrays) for arrays in zip(*kept, strict=True)))


def positive_pmi(counts: sparse.csr_array) -> sparse.csr_array:
    """max(0, log p(a, b) / p(a) p(b)), with the entries in the places that `counts` has them."""
    totals = counts.sum(axis=1, dtype=np.float64)
    expected = np.repeat(totals, np.diff(counts.indptr)) * totals[counts.indices]
    pmi = counts.copy()
    pmi.data = np.maximum(np.log(counts.data * totals.sum() / expected), 0)
    return pmi


def strongest(weights: sparse.csr_array, places: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and values of each row's largest positive entries, padded with zeros."""
    rows = np.repeat(np.arange(weights.shape[0]), np.diff(weights.indptr))
    order = np.lexsort((weights.indices, -weights.data, rows))
    rank = np.arange(len(rows)) - weights.indptr[rows]
    keep = (rank < places) & (weights.data[order] > 0)
    columns = np.zeros((weights.shape[0], places), np.uint16)
    values = np.zeros(columns.shape, np.float16)
    columns[rows[keep], rank[keep]] = weights.indices[order[keep]]
    values[rows[keep], rank[keep]] = weights.data[order[keep]]
    return columns, values

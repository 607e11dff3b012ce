"""The sparse graphs of words and documents that the text-graph methods share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from seb_gcn.graphs.article import scale_by_degree, word_pairs
from seb_gcn.graphs.corpus import CorpusGraphs, strongest
from seb_gcn.methods.nodes import numbered, tokens, vocabulary
from seb_gcn.text.document import Document

SHORT_TEXTS = 40  # tokens on average; such a corpus keeps its rare words, as the papers' MR does
NEIGHBOURS = 8  # of each word, kept for showing


@dataclass
class TextGraph:
    words: CorpusGraphs
    rarity: np.ndarray  # words: a document's edge to one is its count times this
    scales: np.ndarray  # graphs × words: the inverse root of each word's degree
    adjacency: list[sparse.csr_array]  # normalised; the words are numbered first, then documents


def build_text_graph(
    documents: Sequence[Document],
    settings: Mapping[str, Any],
    parses: Sequence[str] = (),
    labels: Sequence[int] = (),
) -> TextGraph:
    """One graph of co-occurrence, and one for each of `parses`.

    Given the `labels` of the first documents, words that few classes use weigh more.
    """
    runs = [tokens(document, settings["nodes"]) for document in documents]
    short = sum(map(len, runs)) < SHORT_TEXTS * len(runs)
    words = vocabulary(runs, settings["min_count"] or (1 if short else 5), settings["stop_words"])
    numbers = {word: number for number, word in enumerate(words)}
    counts = count_tokens(runs, numbers)
    rarity = np.log(len(runs) / np.maximum(np.bincount(counts.indices, minlength=len(words)), 1))
    if labels:
        by_class = sparse.csr_array((np.ones(len(labels)), (labels, range(len(labels)))))
        classes_using = (by_class @ counts[: len(labels)] > 0).sum(axis=0)
        rarity *= np.log1p(by_class.shape[0] / np.maximum(classes_using, 1))
    tf_idf = (counts * rarity).astype(np.float32).tocsr()

    between = [window_pmi(*numbered(runs, numbers), len(words), settings["window"])]
    between += [_arc_counts(documents, graph, numbers, settings["nodes"]) for graph in parses]
    adjacency, scales = [], []
    for edges in between:
        whole = sparse.block_array([[edges, tf_idf.T], [tf_idf, None]], format="csr")
        whole = whole + sparse.eye_array(whole.shape[0], dtype=np.float32, format="csr")
        scales.append(whole.sum(axis=1)[: len(words)] ** -0.5)
        adjacency.append(scale_by_degree(whole))
    nearest = zip(*(strongest(edges, NEIGHBOURS) for edges in between), strict=True)
    shown = CorpusGraphs(words, *map(np.stack, nearest))
    return TextGraph(shown, rarity, np.stack(scales), adjacency)


def count_tokens(runs: Sequence[Sequence[str]], numbers: Mapping[str, int]) -> sparse.csr_array:
    """Return runs × words. Unknown tokens are left out."""
    ids, owners = numbered(runs, numbers)
    known = ids > 0
    ones = np.ones(known.sum(), np.float32)
    return sparse.csr_array((ones, (owners[known], ids[known])), shape=(len(runs), len(numbers)))


def window_pmi(ids: np.ndarray, owners: np.ndarray, size: int, width: int) -> sparse.csr_array:
    """Positive PMI between words, over a window that slides along each document."""
    ids, owners = ids[ids > 0], owners[ids > 0]
    lengths = np.bincount(owners)
    ends = lengths.cumsum()[owners]
    places = np.arange(len(ids))
    # A document that is shorter than the window is one window.
    starts = places[(places + width <= ends) | (places == ends - lengths[owners])]
    together = sparse.csr_array((size, size), dtype=np.float32)
    for piece in np.array_split(starts, 1 + len(starts) * width // 4_000_000):
        window, offset = np.nonzero(piece[:, None] + np.arange(width) < ends[piece, None])
        cells = np.ones(len(window), np.float32), (window, ids[piece[window] + offset])
        present = sparse.csr_array(cells, shape=(len(piece), size)).sign()
        together = together + present.T @ present
    alone, pairs = together.diagonal().astype(float), together.tocoo()
    pmi = np.log(pairs.data / alone[pairs.row] / alone[pairs.col] * len(starts)).astype(np.float32)
    kept = (pmi > 0) & (pairs.row != pairs.col)
    return sparse.csr_array((pmi[kept], (pairs.row[kept], pairs.col[kept])), shape=(size, size))


def _arc_counts(
    documents: Sequence[Document], graph: str, numbers: Mapping[str, int], nodes: str
) -> sparse.csr_array:
    """How often an arc joins two nodes, either way round, scaled from 0 to 1."""
    sentences = [sentence for document in documents for sentence in document.sentences]
    words = [word for sentence in sentences for word in sentence.words]
    spelt = count_tokens([[word] for word in words] if nodes == "words" else words, numbers)
    dependents, heads = word_pairs(sentences, graph).T
    once = spelt[dependents].T @ spelt[heads]
    counts = sparse.csr_array(sparse.triu(once + once.T, 1))
    if counts.nnz:
        counts.data = (counts.data - counts.data.min()) / max(np.ptp(counts.data), 1)
    return counts + counts.T

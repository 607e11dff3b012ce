"""The edges inside sentences. Nodes are word occurrences, numbered through all the sentences."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from seb_gcn.text.document import Sentence

REACH = 2  # an article's co-occurrence edges join words at most this far apart


def word_pairs(sentences: Sequence[Sentence], graph: str, reach: int = REACH) -> np.ndarray:
    """Return one row `(a, b)` for each edge of the graph. No edge leaves its sentence."""
    lengths = np.fromiter((len(sentence.words) for sentence in sentences), np.int64)
    if graph == "cooccurrence":
        owner = np.repeat(np.arange(len(lengths)), lengths)
        steps = range(1, reach + 1)
        firsts = [np.flatnonzero(owner[:-step] == owner[step:]) for step in steps]
        return np.concatenate([a[:, None] + (0, s) for a, s in zip(firsts, steps, strict=True)])
    parses = [sentence.arcs[graph] for sentence in sentences]
    arcs = np.concatenate(parses)[:, :2]
    shift = np.repeat(lengths.cumsum() - lengths - 1, list(map(len, parses)))
    pairs: np.ndarray = (arcs + shift[:, None])[arcs[:, 1] > 0]  # the root is not a word
    return pairs


def count_pairs(pairs: np.ndarray, size: int) -> sparse.csr_array:
    """How often each two nodes are paired, in either order."""
    once = sparse.csr_array((np.ones(len(pairs), np.float32), pairs.T), shape=(size, size))
    return once + once.T


def scale_by_degree(matrix: sparse.csr_array) -> sparse.csr_array:
    """The GCN's symmetric normalisation, D^-1/2 A D^-1/2."""
    scale = np.maximum(matrix.sum(axis=1), 1) ** -0.5
    scaled = matrix.copy()
    scaled.data *= np.repeat(scale, np.diff(matrix.indptr)) * scale[matrix.indices]
    return scaled


def adjacency(sentences: Sequence[Sentence], graph: str) -> sparse.csr_array:
    """The normalised, undirected adjacency matrix with self-loops."""
    size = sum(len(sentence.words) for sentence in sentences)
    edges = count_pairs(word_pairs(sentences, graph), size)
    return scale_by_degree(edges + sparse.eye_array(size, dtype=np.float32, format="csr"))

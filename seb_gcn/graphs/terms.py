"""A document's terms: the pieces of each of its graphs, as 32-bit hashes."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from seb_gcn.graphs.article import word_pairs
from seb_gcn.text.document import Document, Sentence

LONGEST_RUN = 3  # characters. Saved models hold these hashes, so nothing here may change.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def count_terms(documents: Sequence[Document], graph: str) -> tuple[np.ndarray, ...]:
    """Return the document, hash and count of each distinct term, sorted by the first two.

    The co-occurrence graph's terms are words, and runs of one to three characters. A parse's terms
    are the two words of each arc.
    """
    sentences = [sentence for document in documents for sentence in document.sentences]
    owners = np.repeat(np.arange(len(documents)), [len(each.sentences) for each in documents])
    places, hashes = _terms(sentences, graph)
    cells = owners[places].astype(np.uint64) << np.uint64(32) | hashes >> np.uint64(32)
    cells, counts = np.unique(cells, return_counts=True)
    return (cells >> np.uint64(32)).astype(np.int64), cells.astype(np.uint32).view(np.int32), counts


def _terms(sentences: Sequence[Sentence], graph: str) -> tuple[np.ndarray, np.ndarray]:
    """Each term's sentence and 64-bit hash."""
    numbers = np.arange(len(sentences))
    words = np.array([crc32(w.encode()) for each in sentences for w in each.words], np.uint64)
    of_word = np.repeat(numbers, [len(each.words) for each in sentences])
    if graph != "cooccurrence":
        dependents, governors = word_pairs(sentences, graph).T
        heads = _join(words[governors], crc32(graph.encode()))
        return of_word[dependents], _join(heads, words[dependents])
    texts = ["".join(each.words) for each in sentences]
    characters = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32).astype(np.uint64)
    of_character = np.repeat(numbers, list(map(len, texts)))
    places, hashes, run = [of_word], [_join(words, 2)], np.full(len(characters), 3, np.uint64)
    for more in range(LONGEST_RUN):
        run = _join(run[: len(characters[more:])], characters[more:])
        inside = of_character[: len(run)] == of_character[more:]
        places.append(of_character[more:][inside])
        hashes.append(run[inside])
    return np.concatenate(places), np.concatenate(hashes)


def _join(first: np.ndarray, second: np.ndarray | int) -> np.ndarray:
    mixed = first * _MIXER
    return (mixed ^ (mixed >> np.uint64(29)) ^ second) * _MIXER

"""The graph maths, against cases worked out on paper and with dense matrices."""

from math import log, sqrt

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.functional import gelu

from seb_gcn.graphs.article import adjacency
from seb_gcn.graphs.corpus import build_graphs
from seb_gcn.parts import EVERYTHING, GRAPHS
from seb_gcn.text.document import Document, Sentence
from tests import toy


def sentence(words, heads=None):
    heads = heads or range(len(words))  # a chain, unless told
    arcs = np.array([(index + 1, head, 0) for index, head in enumerate(heads)])
    return Sentence(list(words), [], {"syntax": arcs, "semantics": arcs})


def corpus(*texts):
    return [Document("", [sentence(text)], []) for text in texts]


def test_a_tree_is_undirected_with_loops_and_stays_in_its_sentence():
    # With self-loops the degrees are 2, 3, 2, and then 1.
    edge = 1 / sqrt(6)
    expected = [[1 / 2, edge, 0, 0], [edge, 1 / 3, edge, 0], [0, edge, 1 / 2, 0], [0, 0, 0, 1]]
    matrix = adjacency([sentence("abc", [2, 0, 2]), sentence("d")], "syntax")
    assert matrix.toarray() == pytest.approx(np.array(expected))


@given(st.lists(st.integers(1, 7), min_size=1, max_size=5))
def test_cooccurrence_joins_words_up_to_two_apart(lengths):
    places = [(number, at) for number, length in enumerate(lengths) for at in range(length)]
    dense = np.array([[s == t and abs(a - b) <= 2 for t, b in places] for s, a in places], float)
    scale = np.diag(dense.sum(1) ** -0.5)
    matrix = adjacency([sentence("x" * length) for length in lengths], "cooccurrence")
    assert matrix.toarray() == pytest.approx(scale @ dense @ scale)


def test_corpus_edges():
    # Pairs: ab 4, cd 3, ac 2. Totals: a 6, b 4, c 5, d 3; 18 in all.
    graphs = build_graphs(corpus(*["ab"] * 4, *["cd"] * 3, *["ac"] * 2), max_words=10, places=3)
    around = {graph: dict(near) for graph, near in graphs.around("a").items()}
    pmi = {"b": log(4 * 18 / (6 * 4)) * log(4), "c": log(2 * 18 / (6 * 5)) * log(2)}
    assert around["cooccurrence"] == pytest.approx(pmi, rel=1e-3)
    assert around["syntax"] == pytest.approx({"b": 4 / sqrt(24), "c": 2 / sqrt(30)}, rel=1e-3)


def test_negative_pmi_is_no_edge():
    graphs = build_graphs(corpus(*["ab"] * 20, *["cd"] * 20, *["ac"] * 2), max_words=10, places=3)
    assert [word for word, _ in graphs.around("a")["cooccurrence"]] == ["b"]
    assert [word for word, _ in graphs.around("a")["syntax"]] == ["b", "c"]


def test_rare_words_punctuation_and_weak_neighbours_are_left_out():
    graphs = build_graphs(corpus(*["ab,"] * 5, *["ac"] * 3, *["azzz"] * 2), max_words=10, places=1)
    assert graphs.words == ["", "a", ",", "b", "c"]
    assert [word for word, _ in graphs.around("a")["syntax"]] == ["b"]
    assert graphs.around("z") == graphs.around(",") == {graph: [] for graph in GRAPHS}


@torch.no_grad()
def test_the_gcn_is_two_graph_convolutions():
    network, _, _ = toy.untrained(torch.device("cpu"))
    gcns, encoder = network.eval().gcns, network.encoder
    gcns.memory.normal_()
    words = ["足球", "生词", "银行", "足球"]
    article = [sentence(words, [2, 0, 2, 3])]

    def features(word):
        characters = gcns.narrow(encoder.embeddings[list(encoder.tokenizer.word(word))])
        return characters.mean(0) + gcns.memory[gcns.graphs.numbers.get(word, 0)]

    def with_neighbours(word, graph):
        near = gcns.graphs.around(word)[graph]
        assert bool(near) == (word != "生词")
        if not near:
            return features(word)
        around = sum(features(other) * weight for other, weight in near) / sum(w for _, w in near)
        return (features(word) + around) / 2

    found = gcns(article, encoder, EVERYTHING)
    for index, graph in enumerate(GRAPHS):
        first = gelu(
            gcns.over_corpus[index](torch.stack([with_neighbours(w, graph) for w in words]))
        )
        edges = torch.tensor(adjacency(article, graph).toarray())
        torch.testing.assert_close(found[graph], gelu(gcns.over_article[index](edges @ first)))

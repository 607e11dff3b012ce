"""The text graph's maths, against slow and plain versions of it."""

from itertools import permutations
from math import log

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as some
from scipy.linalg import coshm, expm

from seb_gcn.methods.graph_method import GraphMethod
from seb_gcn.methods.gwnn import GWNN, chebyshev
from seb_gcn.methods.listing import METHODS
from seb_gcn.methods.nodes import numbered
from seb_gcn.methods.text_graph import build_text_graph, window_pmi
from seb_gcn.methods.textgcn import TextGCN
from seb_gcn.methods.views import Whole
from seb_gcn.text.document import read_document

CPU = torch.device("cpu")
SETTINGS = METHODS["textgcn"].defaults
DOCUMENTS = [read_document(text, 100) for text in ("a b a", "b c", "c d e", "e a f f")]


@given(some.lists(some.text("abcde", min_size=1, max_size=9), min_size=1, max_size=6))
def test_pmi_counts_sliding_windows(runs):
    windows = [set(run[at : at + 3]) for run in runs for at in range(max(1, len(run) - 2))]
    numbers = {letter: number for number, letter in enumerate("abcde", 1)}
    expected = np.zeros((6, 6))
    for a, b in permutations(numbers, 2):
        first, second, both = (sum(w >= set(pair) for w in windows) for pair in (a, b, a + b))
        if both:
            expected[numbers[a], numbers[b]] = max(0, log(both * len(windows) / first / second))
    assert window_pmi(*numbered(runs, numbers), 6, 3).toarray() == pytest.approx(expected, abs=1e-6)


def test_edges_are_count_times_idf_and_normalised_by_degree():
    graph = build_text_graph(DOCUMENTS, SETTINGS)
    a, first = graph.words.numbers["a"], len(graph.words.words)
    # "a b a" has a twice and b once, each in two documents of four. "a" has positive PMI with
    # "f" alone: together in 1 window of 4, where they stand in 2 and 1.
    degrees = 1 + 3 * log(2), 1 + 3 * log(2) + log(2)
    expected = 2 * log(2) / (degrees[0] * degrees[1]) ** 0.5
    assert graph.adjacency[0][first, a] == graph.adjacency[0][a, first] == pytest.approx(expected)


def test_a_word_of_one_class_outweighs_a_word_of_both():
    graph = build_text_graph(DOCUMENTS, SETTINGS, labels=[0, 0, 1, 1])
    b, c = (graph.rarity[graph.words.numbers[word]] for word in "bc")
    assert (b, c) == pytest.approx((log(2) * log(3), log(2) * log(2)))


def test_the_wavelets_are_the_matrix_functions():
    graph = build_text_graph(DOCUMENTS, SETTINGS)
    whole, network = Whole(graph.adjacency, 7, CPU), GWNN(7, 4, 0, 2, s=0.9, order=5)
    adjacency, identity = graph.adjacency[0].toarray(), torch.eye(whole.size)
    for weights, function in ((network.inverse, expm), (network.wavelet, coshm)):
        found = chebyshev(whole, identity, weights).numpy()
        assert found == pytest.approx(function(0.9 * adjacency), abs=1e-4)


@pytest.mark.parametrize(
    "make", [lambda: TextGCN(7, 8, 0.5, 3), lambda: GWNN(7, 8, 0.5, 3, s=0.7, order=3)]
)
def test_a_folded_document_gets_what_its_node_in_the_graph_gets(make):
    torch.manual_seed(0)
    graph = build_text_graph(DOCUMENTS, SETTINGS)
    whole, method = Whole(graph.adjacency, 7, CPU), GraphMethod(make(), graph.words, "words").eval()
    method.rarity.copy_(torch.from_numpy(graph.rarity))
    method.scales.copy_(torch.from_numpy(graph.scales))
    in_graph = method.network(whole)[7:]
    torch.testing.assert_close(method.finish(whole).logits(DOCUMENTS, frozenset()), in_graph)


def test_spreading_has_the_gradient_of_a_dense_product():
    (adjacency,) = build_text_graph(DOCUMENTS, SETTINGS).adjacency
    states = torch.randn(adjacency.shape[0], 2, generator=torch.Generator().manual_seed(0))
    states.requires_grad_()
    products = Whole([adjacency], 7, CPU).spread(states), torch.tensor(adjacency.toarray()) @ states
    torch.testing.assert_close(*(torch.autograd.grad(p.square().sum(), states) for p in products))

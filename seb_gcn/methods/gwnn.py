"""Text-GWNN (Ma et al.): two graph-wavelet layers, ψ diag(f) ψ⁻¹ H W, on class-aware TF-IDF.

ψ⁻¹ = exp(−sL) is a Chebyshev series in the adjacency matrix. GWNN's code zeroes the negative
entries of ψ = exp(sL), without which the two would cancel. Those come from its odd terms, so we
drop the odd terms, and never have to form either matrix.
"""

from functools import partial

import torch
from scipy.special import iv as bessel
from torch import nn

from seb_gcn.methods.graph_method import GraphMethod, GraphNetwork, GraphTraining
from seb_gcn.methods.views import View
from seb_gcn.training.course import Course


def chebyshev(view: View, states: torch.Tensor, weights: list[float]) -> torch.Tensor:
    """Σ weights[k] · T_k(Â) · states"""
    before, last = states, view.spread(states)
    total = weights[0] * before + weights[1] * last
    for weight in weights[2:]:
        before, last = last, 2 * view.spread(last) - before
        total = total + weight * last
    return total


class GWNN(GraphNetwork):
    def __init__(
        self, words: int, hidden: int, dropout: float, classes: int, s: float, order: int
    ) -> None:
        super().__init__(hidden=hidden, dropout=dropout, classes=classes, s=s, order=order)
        # Only words have weights of their own. A wavelet keeps most of a node's own signal, so a
        # document's would learn its label by heart.
        self.add_table(words, hidden)
        self.per_node.extend(torch.ones(words, 1) for _ in range(2))  # each layer's filter
        self.per_node.append(nn.Parameter(torch.ones(words, 1), requires_grad=False))  # the input
        self.dropout, self.second = nn.Dropout(dropout), nn.Linear(hidden, classes, bias=False)
        # The factors e^-s of the one and e^s of the other cancel.
        self.inverse = [float(bessel(k, s)) * (2 if k else 1) for k in range(order + 1)]
        self.wavelet = [w * (k % 2 == 0) for k, w in enumerate(self.inverse[: order // 2 * 2 + 1])]

    def layer(self, view: View, states: torch.Tensor, filters: torch.Tensor) -> torch.Tensor:
        filtered = view.own(filters, 1.0) * chebyshev(view, states, self.inverse)
        return chebyshev(view, filtered, self.wavelet)

    def forward(self, view: View) -> torch.Tensor:
        table, first, second, inputs = self.per_node
        states = view.own(inputs * table)
        kept = self.dropout(states.new_ones(len(states), 1))  # of the one-hot input, as GWNN has it
        hidden = self.layer(view, states * kept, first).relu()
        return self.layer(view, self.second(self.dropout(hidden)), second)


load = partial(GraphMethod.load, GWNN)


def train(course: Course) -> GraphMethod:
    training = GraphTraining(course, by_class=course.settings["class_aware"])
    wavelet = {name: course.settings[name] for name in ("s", "order")}
    network = GWNN(training.whole.words, **training.shape, **wavelet)
    # A word's one-hot input is the root of its degree, which its edges are divided by. With plain
    # ones, rare words drown the common ones, as a wavelet keeps most of a word's own signal.
    roots = torch.from_numpy(1 / training.graph.scales[0])
    network.per_node[-1].copy_(roots[:, None] / roots.median())
    return training.trained(network)

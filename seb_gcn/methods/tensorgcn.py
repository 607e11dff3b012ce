"""TensorGCN (Liu et al., 2020): each layer spreads within three graphs, and then across them."""

from functools import partial

import torch
from torch import nn
from torch.nn.functional import leaky_relu

from seb_gcn.methods.graph_method import GraphMethod, GraphNetwork, GraphTraining
from seb_gcn.methods.views import View
from seb_gcn.parts import GRAPHS
from seb_gcn.training.course import Course


def _maps(inputs: int, outputs: int) -> nn.ModuleList:
    maps = [nn.Linear(inputs, outputs, bias=False) for _ in GRAPHS]
    for each in maps:
        nn.init.xavier_uniform_(each.weight)
    return nn.ModuleList(maps)


def _within(view: View, states: list[torch.Tensor]) -> list[torch.Tensor]:
    return [leaky_relu(view.spread(each, graph), 0.2) for graph, each in enumerate(states)]


def _across(states: list[torch.Tensor], maps: nn.ModuleList) -> list[torch.Tensor]:
    first, second, third = (each(state) for each, state in zip(maps, states, strict=True))
    return [second + third, first + third, first + second]


class TensorGCN(GraphNetwork):
    def __init__(self, nodes: int, hidden: int, dropout: float, classes: int) -> None:
        super().__init__(hidden=hidden, dropout=dropout, classes=classes)
        for _ in GRAPHS:
            self.add_table(nodes, hidden)
        self.dropout = nn.Dropout(dropout)
        self.first_across, self.second = _maps(hidden, hidden), _maps(hidden, classes)
        self.second_across = _maps(classes, classes)

    def forward(self, view: View) -> torch.Tensor:
        states = _across(_within(view, [view.own(t) for t in self.per_node]), self.first_across)
        pairs = zip(self.second, states, strict=True)
        states = [each(self.dropout(leaky_relu(state, 0.2))) for each, state in pairs]
        return torch.stack(_across(_within(view, states), self.second_across)).mean(0)


load = partial(GraphMethod.load, TensorGCN)


def train(course: Course) -> GraphMethod:
    training = GraphTraining(course, parses=GRAPHS[1:])
    return training.trained(TensorGCN(training.whole.size, **training.shape))

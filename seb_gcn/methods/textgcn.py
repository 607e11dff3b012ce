"""TextGCN (Yao, Mao and Luo, 2019): two graph convolutions over words and documents."""

from functools import partial

import torch
from torch import nn

from seb_gcn.methods.graph_method import GraphMethod, GraphNetwork, GraphTraining
from seb_gcn.methods.views import View
from seb_gcn.training.course import Course


class TextGCN(GraphNetwork):
    def __init__(self, nodes: int, hidden: int, dropout: float, classes: int) -> None:
        super().__init__(hidden=hidden, dropout=dropout, classes=classes)
        self.add_table(nodes, hidden)
        self.second = nn.Sequential(nn.Dropout(dropout), nn.Linear(hidden, classes, bias=False))
        nn.init.xavier_uniform_(self.second.get_parameter("1.weight"))

    def forward(self, view: View) -> torch.Tensor:
        hidden = view.spread(view.own(self.per_node[0])).relu()
        return view.spread(self.second(hidden))


load = partial(GraphMethod.load, TextGCN)


def train(course: Course) -> GraphMethod:
    training = GraphTraining(course)
    return training.trained(TextGCN(training.whole.size, **training.shape))

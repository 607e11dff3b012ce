"""TextGMCN (Li, Zhou and Yang, 2022): TextGCN, refined by variational EM as in GMNN.

The network q is a TextGCN. A second one, p, learns how a node's label follows from its
neighbours' labels, and then teaches q on the nodes that have none.
"""

from copy import deepcopy

import torch
from torch import nn
from torch.nn.functional import cross_entropy, gumbel_softmax, one_hot

from seb_gcn.methods.graph_method import GraphMethod, GraphTraining
from seb_gcn.methods.textgcn import TextGCN, load
from seb_gcn.methods.views import Whole
from seb_gcn.training.course import Course
from seb_gcn.training.stopping import merit

__all__ = ["load", "train"]
TEMPERATURE = 0.1  # at which labels are sampled from q


class LabelNetwork(nn.Module):
    def __init__(self, hidden: int, dropout: float, classes: int) -> None:
        super().__init__()
        self.first = nn.Sequential(nn.Linear(classes, hidden), nn.ReLU(), nn.Dropout(dropout))
        self.second = nn.Linear(hidden, hidden // 2)
        self.third = nn.Sequential(nn.ReLU(), nn.Dropout(dropout), nn.Linear(hidden // 2, classes))

    def forward(self, whole: Whole, labels: torch.Tensor) -> torch.Tensor:
        hidden = whole.spread(self.second(self.first(whole.spread(labels))))
        return whole.spread(self.third(hidden))


def train(course: Course) -> GraphMethod:
    training = GraphTraining(course)
    q = training.method(TextGCN(training.whole.size, **training.shape))
    training.fit(q)
    best, weights = course.best, deepcopy(q.network.state_dict())
    for number in range(course.settings["rounds"]):
        torch.manual_seed(course.options.seed + number)
        training.fit(q, _maximise(training, q), f"round-{number}")
        if merit(course.best) > merit(best):
            best, weights = course.best, deepcopy(q.network.state_dict())
    course.best = best
    q.network.load_state_dict(weights)
    return q.finish(training.whole)


def _maximise(training: GraphTraining, q: GraphMethod) -> torch.Tensor:
    """Train p on labels drawn from q, and return its probabilities. Known labels are kept."""
    course, whole = training.course, training.whole
    gold = one_hot(training.labels, course.classes).float()
    with torch.no_grad():
        labels = gumbel_softmax(q.network.eval()(whole) / TEMPERATURE, hard=True)
        labels[training.labelled] = gold
    p = LabelNetwork(**training.shape).to(course.device)

    def watch(step: int, steps: int, loss: torch.Tensor) -> bool:
        course.tick(step, steps)
        return True

    training.descend(p, lambda: cross_entropy(p(whole, labels), labels), 1, None, watch)
    with torch.no_grad():
        targets = p(whole, labels).softmax(1)
        targets[training.labelled] = gold
    return targets

"""A network over a text graph, as a predictor, and the loop that trains each such network."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.nn.functional import cross_entropy

from seb_gcn.graphs.corpus import CorpusGraphs
from seb_gcn.methods.nodes import tokens
from seb_gcn.methods.text_graph import build_text_graph, count_tokens
from seb_gcn.methods.views import Folded, Whole
from seb_gcn.model.predictor import Predictor
from seb_gcn.parts import Parts
from seb_gcn.text.document import Document
from seb_gcn.training.course import Course
from seb_gcn.training.loop import run_steps
from seb_gcn.training.optimiser import Optimiser
from seb_gcn.training.stopping import Schedule
from seb_gcn.weights import read_weights, save_weights

EPOCHS = 200
REFINING = 0.25  # of the learning rate, for a network that is already trained
SCHEDULE = Schedule(checks=40, patience=5, first=1)


class GraphNetwork(nn.Module):
    """Its `forward` takes a view and returns nodes × classes. `shape` must rebuild it."""

    def __init__(self, **shape: Any) -> None:
        super().__init__()
        self.shape = shape
        self.per_node = nn.ParameterList()  # not saved: the words' recorded states stand for them

    def add_table(self, nodes: int, width: int) -> None:
        """The first layer's weights, where a node's features are just its identity."""
        self.per_node.append(nn.init.xavier_uniform_(torch.empty(nodes + 1, width))[:nodes].clone())


class GraphMethod(Predictor):
    rarity: torch.Tensor
    scales: torch.Tensor

    def __init__(self, network: GraphNetwork, words: CorpusGraphs, nodes: str) -> None:
        super().__init__()
        self.network, self.words, self.nodes = network, words, nodes
        self.register_buffer("rarity", torch.zeros(len(words.words)))
        self.register_buffer("scales", torch.zeros(words.neighbours.shape[:2]))
        self.recorded = nn.ParameterList()

    def fold(self, documents: Sequence[Document]) -> Folded:
        edges = count_tokens([tokens(each, self.nodes) for each in documents], self.words.numbers)
        edges.data *= self.rarity.cpu().numpy()[edges.indices]
        return Folded(edges, self.scales, self.recorded)

    def logits(self, documents: Sequence[Document], on: Parts) -> torch.Tensor:
        return self.network(self.fold(documents))

    def neighbours(self, word: str) -> dict[str, list[tuple[str, float]]]:
        return self.words.around(word) if self.nodes == "words" else {}

    @torch.no_grad()
    def record(self, whole: Whole) -> None:
        """Keep the words' states at each step, for new documents to draw on."""
        whole.recorded = []
        self.network.eval()(whole)
        self.recorded, whole.recorded = nn.ParameterList(whole.recorded), None

    def finish(self, whole: Whole) -> GraphMethod:
        self.record(whole)
        self.network.per_node = nn.ParameterList(t.detach()[:0] for t in self.network.per_node)
        return self

    def save_layout(self, folder: Path) -> dict[str, Any]:
        self.words.save(folder)
        widths = [table.shape[1] for table in self.recorded]
        return {"nodes": self.nodes, "widths": widths, "shape": self.network.shape}

    def save(self, folder: Path) -> dict[str, Any]:
        save_weights(self, folder)
        return self.save_layout(folder)

    @classmethod
    def laid_out(
        cls,
        kind: Callable[..., GraphNetwork],
        folder: Path,
        nodes: str,
        widths: list[int],
        shape: dict[str, Any],
    ) -> GraphMethod:
        method = cls(kind(0, **shape), CorpusGraphs.load(folder), nodes)
        method.recorded.extend(torch.empty(len(method.rarity), width) for width in widths)
        return method

    @classmethod
    def load(cls, kind: Callable[..., GraphNetwork], folder: Path, **sizes: Any) -> GraphMethod:
        method = cls.laid_out(kind, folder, **sizes)
        method.load_state_dict(read_weights(folder))
        return method


class GraphTraining:
    """The graph holds the training texts. In the transductive setting it also holds the dev texts
    and the unlabelled ones. Dev texts are scored as any new text is: folded in."""

    def __init__(self, course: Course, parses: Sequence[str] = (), by_class: bool = False) -> None:
        self.course = course
        self.dev = [example.document for example in course.dev]
        self.documents = [example.document for example in course.train]
        if course.unlabelled:
            self.documents += self.dev + course.unlabelled
        labels = [example.labels[0] for example in course.train]
        self.graph = build_text_graph(
            self.documents, course.settings, parses, labels if by_class else ()
        )
        self.whole = Whole(self.graph.adjacency, len(self.graph.rarity), course.device)
        self.labelled = slice(self.whole.words, self.whole.words + len(labels))
        self.labels = torch.tensor(labels, device=course.device)
        self.shape = {name: course.settings[name] for name in ("hidden", "dropout")}
        self.shape["classes"] = course.classes

    def method(self, network: GraphNetwork) -> GraphMethod:
        method = GraphMethod(network, self.graph.words, self.course.settings["nodes"])
        method.rarity.copy_(torch.from_numpy(self.graph.rarity))
        method.scales.copy_(torch.from_numpy(self.graph.scales))
        return method.to(self.course.device)

    def fit(
        self,
        method: GraphMethod,
        targets: torch.Tensor | None = None,
        stage: str = "",
        dev_logits: Callable[[], torch.Tensor] | None = None,
    ) -> None:
        """Learn the training labels, or `targets`: class probabilities for every node."""

        def loss() -> torch.Tensor:
            logits = method.network(self.whole)
            if targets is None:
                return cross_entropy(logits[self.labelled], self.labels)
            return cross_entropy(logits, targets)

        @torch.no_grad()
        def measure() -> torch.Tensor:
            method.record(self.whole)
            return dev_logits() if dev_logits else method.network(method.fold(self.dev))

        with self.course.watching(method.network, measure, stage, SCHEDULE) as watched:
            self.descend(method.network, loss, 1 if targets is None else REFINING, *watched)

    def descend(
        self, network: nn.Module, loss: Callable[[], torch.Tensor], pace: float, *watched: Any
    ) -> None:
        epochs = self.course.options.epochs or EPOCHS
        groups = [(network.parameters(), pace * self.course.settings["rate"])]
        optimiser = Optimiser(groups, self.course.device, plain=True)
        run_steps(network, optimiser, [[None]] * epochs, lambda _: loss(), *watched)

    def trained(self, network: GraphNetwork) -> GraphMethod:
        method = self.method(network)
        self.fit(method)
        return method.finish(self.whole)

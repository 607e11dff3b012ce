"""Two views of a text graph, on which the same network runs: all of it, and new documents.

A document's only neighbours are words. So once the words' states at each step are recorded, a new
document needs nothing else of the graph, and cannot change another's answer.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from scipy import sparse
from torch.nn.functional import embedding_bag


class Matrix:
    """A sparse matrix. Its product is repeatable on a GPU too."""

    def __init__(self, matrix: sparse.csr_array, device: torch.device) -> None:
        self.columns = torch.from_numpy(matrix.indices).to(device, torch.int32)
        self.starts = torch.from_numpy(matrix.indptr[:-1]).to(device, torch.int32)
        self.values = torch.from_numpy(matrix.data).to(device, torch.float32)

    def __matmul__(self, dense: torch.Tensor) -> torch.Tensor:
        dense = dense.detach().contiguous()
        return embedding_bag(
            self.columns, dense, self.starts, mode="sum", per_sample_weights=self.values
        )


class _SymmetricProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, matrix: Matrix, dense: torch.Tensor) -> torch.Tensor:
        ctx.matrix = matrix
        return matrix @ dense

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[None, torch.Tensor]:
        return None, ctx.matrix @ gradients[0]


class Whole:
    """Every node: the words, and then the documents."""

    features: torch.Tensor  # nodes × width, for a method that has them

    def __init__(
        self, graphs: Sequence[sparse.csr_array], words: int, device: torch.device
    ) -> None:
        self.matrices = [Matrix(graph, device) for graph in graphs]
        self.words, self.size = words, graphs[0].shape[0]
        self.recorded: list[torch.Tensor] | None = None

    def own(self, table: torch.Tensor, otherwise: float = 0.0) -> torch.Tensor:
        """Each node's row of a learned table, which may stop after the words."""
        return torch.cat(
            [table, table.new_full((self.size - len(table), table.shape[1]), otherwise)]
        )

    def spread(self, states: torch.Tensor, graph: int = 0) -> torch.Tensor:
        """The normalised adjacency matrix times `states`."""
        if self.recorded is not None:
            self.recorded.append(states[: self.words].clone())
        return _SymmetricProduct.apply(self.matrices[graph], states)


class Folded:
    """New documents, joined to the words of a trained graph. It serves one pass of the network."""

    features: torch.Tensor

    def __init__(
        self, edges: sparse.csr_array, scales: torch.Tensor, recorded: Iterable[torch.Tensor]
    ) -> None:
        self.edges, self.scales, self.recorded = (
            Matrix(edges, scales.device),
            scales,
            iter(recorded),
        )
        self.degrees = 1 + scales.new_tensor(edges.sum(axis=1))[:, None]
        self.tf_idf = self.edges.values

    def own(self, table: torch.Tensor, otherwise: float = 0.0) -> torch.Tensor:
        return table.new_full((len(self.degrees), table.shape[1]), otherwise)

    def spread(self, states: torch.Tensor, graph: int = 0) -> torch.Tensor:
        self.edges.values = self.tf_idf * self.scales[graph][self.edges.columns]
        return (self.edges @ next(self.recorded)) / self.degrees.sqrt() + states / self.degrees


type View = Whole | Folded

"""The graphs' long memory: a linear score for each class from a document's TF-IDF terms."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save
from scipy import sparse

from seb_gcn.graphs.terms import count_terms
from seb_gcn.text.document import Document

LENGTHS = {"cooccurrence": 1.0, "syntax": 0.4, "semantics": 0.4}  # of a document's feature vectors


@dataclass(frozen=True)
class Lexicon:
    hashes: np.ndarray  # terms, sorted
    rarity: np.ndarray  # their inverse document frequencies
    weights: np.ndarray  # terms × classes, int8
    units: np.ndarray  # classes: what a weight of 1 is worth
    bias: np.ndarray  # classes

    @cached_property
    def _table(self) -> np.ndarray:
        return self.weights * self.units

    def votes(self, documents: Sequence[Document], graph: str) -> torch.Tensor:
        """Return documents × classes: what one graph's terms add to the logits."""
        terms = count_terms(documents, graph)
        scores = tf_idf(terms, len(documents), self.hashes, self.rarity) @ self._table
        return torch.from_numpy(LENGTHS[graph] * scores + self.bias * (graph == "cooccurrence"))

    def save(self, folder: Path) -> None:
        arrays = {each.name: getattr(self, each.name) for each in fields(self)}
        (folder / "lexicon.safetensors").write_bytes(save(arrays))

    @classmethod
    def load(cls, folder: Path) -> Lexicon:
        return cls(**load_file(folder / "lexicon.safetensors"))


def tf_idf(
    terms: Sequence[np.ndarray], documents: int, hashes: np.ndarray, rarity: np.ndarray
) -> sparse.csr_array:
    """Return documents × `hashes`, with logarithmic counts and rows of length 1."""
    rows, found, counts = terms
    columns = np.searchsorted(hashes, found).clip(max=len(hashes) - 1)
    known = hashes[columns] == found
    rows, columns = rows[known], columns[known].astype(np.int32)
    values = (1 + np.log(counts[known], dtype=np.float32)) * rarity[columns]
    values /= np.sqrt(np.bincount(rows, values**2, documents)).astype(np.float32)[rows]
    starts = np.searchsorted(rows, np.arange(documents + 1)).astype(np.int32)
    return sparse.csr_array((values, columns, starts), shape=(documents, len(hashes)))

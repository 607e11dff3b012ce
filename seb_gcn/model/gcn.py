"""Three two-layer GCNs: the first layer over the corpus's graph, the second over the article's."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn.functional import embedding, embedding_bag, gelu

from seb_gcn.graphs.article import adjacency
from seb_gcn.graphs.corpus import CorpusGraphs
from seb_gcn.model.encoder import Encoder
from seb_gcn.parts import GRAPHS, Parts
from seb_gcn.text.document import Sentence
from seb_gcn.text.tokens import Tokenizer

SPELLING = 4  # tokens that stand for a word in its node's features
HIDDEN_WORDS = 0.15  # in training, this share of words is treated as never seen


def spell(words: Sequence[str], tokenizer: Tokenizer) -> torch.Tensor:
    """Return words × SPELLING: each word's first tokens, padded."""
    ids, sizes = tokenizer.flat(words)
    places = (sizes.cumsum() - sizes)[:, None] + np.arange(SPELLING)
    real = np.arange(SPELLING) < sizes[:, None]
    return torch.from_numpy(np.where(real, ids[places * real], tokenizer.pad))


class GraphNetworks(nn.Module):
    spellings: torch.Tensor
    neighbours: torch.Tensor
    shares: torch.Tensor

    def __init__(self, graphs: CorpusGraphs, encoder_width: int, width: int) -> None:
        super().__init__()
        self.graphs = graphs
        self.width = width
        self.narrow = nn.Sequential(nn.LayerNorm(encoder_width), nn.Linear(encoder_width, width))
        self.memory = nn.Parameter(torch.zeros(len(graphs.words), width))
        self.over_corpus = nn.ModuleList(nn.Linear(width, width) for _ in GRAPHS)
        self.over_article = nn.ModuleList(nn.Linear(width, width) for _ in GRAPHS)
        # Saved, because tokenising the whole vocabulary would slow every start.
        self.register_buffer(
            "spellings", torch.zeros(len(graphs.words), SPELLING, dtype=torch.int32)
        )
        strengths = torch.from_numpy(graphs.strengths).float()
        # Together, a word's neighbours weigh as much as the word.
        shares = nn.functional.normalize(strengths, p=1, dim=-1)
        self.register_buffer("shares", shares, persistent=False)
        neighbours = torch.from_numpy(graphs.neighbours.astype(np.int64))
        self.register_buffer("neighbours", neighbours, persistent=False)

    def forward(
        self, sentences: Sequence[Sentence], encoder: Encoder, on: Parts
    ) -> dict[str, torch.Tensor]:
        """Return words × width for each graph that is on."""
        active = [index for index, graph in enumerate(GRAPHS) if graph in on]
        if not active:
            return {}
        device = self.memory.device
        distinct: dict[str, int] = {}
        order = [distinct.setdefault(w, len(distinct)) for each in sentences for w in each.words]
        occurrences = torch.tensor(order, device=device)
        ids = torch.tensor([self.graphs.numbers.get(word, 0) for word in distinct], device=device)
        if self.training:
            ids = ids.masked_fill(torch.rand(len(ids), device=device) < HIDDEN_WORDS, 0)

        # Node features, for this batch's words and their neighbours alone.
        near, places = self.neighbours[:, ids][active].unique(return_inverse=True)
        own = spell(list(distinct), encoder.tokenizer).to(device)
        tokens, spellings = torch.cat([own, self.spellings[near]]).unique(return_inverse=True)
        characters = self.narrow(encoder.embeddings.detach()[tokens])
        real = (tokens != encoder.tokenizer.pad)[spellings].float()
        means = nn.functional.normalize(real, p=1)
        nodes = embedding_bag(spellings, characters, mode="sum", per_sample_weights=means)
        nodes = nodes + embedding(torch.cat([ids, near]), self.memory)
        words, others = nodes.split([len(ids), len(near)])

        outputs = {}
        for index, place in zip(active, places, strict=True):
            shares = self.shares[index, ids]
            around = embedding_bag(place, others, mode="sum", per_sample_weights=shares)
            mixed = (words + around) / (1 + shares.sum(1, keepdim=True))  # distinct words × width
            hidden = gelu(self.over_corpus[index](mixed))
            edges = adjacency(sentences, GRAPHS[index])
            columns, starts, weights = (
                torch.from_numpy(array).to(device)
                for array in (edges.indices, edges.indptr[:-1], edges.data)
            )
            mixed = embedding_bag(  # the sparse product, and repeatable on a GPU too
                occurrences[columns], hidden, starts.long(), mode="sum", per_sample_weights=weights
            )
            outputs[GRAPHS[index]] = gelu(self.over_article[index](mixed))  # words × width
        return outputs

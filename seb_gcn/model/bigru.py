"""One level of the residual attention BiGRU: words to a sentence, or sentences to an article."""

import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence

from seb_gcn.parts import Parts


class Level(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.gru = nn.GRU(width, width // 2, bidirectional=True)
        self.score = nn.Sequential(nn.Linear(width, 64), nn.Tanh(), nn.Linear(64, 1, bias=False))

    def forward(
        self, items: torch.Tensor, lengths: torch.Tensor, on: Parts
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Pool sequences laid end to end (items × width) to sequences × width.

        Also returns each item's weight in its sequence. `lengths` stays on the CPU.
        """
        real = (torch.arange(int(lengths.max())) < lengths[:, None]).to(items.device)
        numbers = torch.arange(len(items), device=items.device)
        if "bigru" in on:
            # Packing the items' numbers, not the items, spares a padded copy of every vector.
            grid = numbers.new_zeros(real.shape).masked_scatter(real, numbers)
            packed = pack_padded_sequence(grid, lengths, batch_first=True, enforce_sorted=False)
            read, _ = self.gru(packed._replace(data=items.index_select(0, packed.data)))
            states = read.data.index_select(0, packed.data.argsort())
            items = states + items if "residual" in on else states
        scores = self.score(items) if "attention" in on else items.new_zeros(len(items))
        padded = scores.new_full(real.shape, -torch.inf).masked_scatter(real, scores)
        weights = padded.softmax(dim=1)[real]
        starts = (lengths.cumsum(0) - lengths).to(items.device)
        pooled = nn.functional.embedding_bag(
            numbers, items, starts, mode="sum", per_sample_weights=weights
        )
        return pooled, weights

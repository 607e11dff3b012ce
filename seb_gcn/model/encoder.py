"""The transformer, pooled from tokens to words."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from ltp_core.models.utils import load_transformers
from torch import nn

from seb_gcn.devices import ATTENTION, batch_tokens, mixed_precision
from seb_gcn.text.tokens import Tokenizer, share_rows
from seb_gcn.weights import read_config, read_weights, save_weights, write_json

HIDDEN_TOKENS = 0.08  # in training


class Encoder(nn.Module):
    def __init__(self, config: dict[str, Any], tokenizer: Tokenizer) -> None:
        super().__init__()
        self.config = config
        self.tokenizer = tokenizer
        self.transformer = load_transformers(config)
        self.transformer.pooler = None
        self.transformer.set_attn_implementation(ATTENTION)
        self.width: int = self.transformer.config.hidden_size

    @classmethod
    def load(cls, folder: Path) -> "Encoder":
        encoder = cls(read_config(folder), Tokenizer.load(folder))
        encoder.transformer.load_state_dict(read_weights(folder))
        return encoder

    def save(self, folder: Path) -> None:
        save_weights(self.transformer, folder)
        write_json(self.config, folder / "config.json")
        self.tokenizer.save(folder)

    @property
    def embeddings(self) -> torch.Tensor:
        table: torch.Tensor = self.transformer.get_input_embeddings().weight
        return table

    def forward(self, sentences: Sequence[Sequence[str]]) -> torch.Tensor:
        """Return words × width: the mean state of each word's tokens, sentence after sentence."""
        device = self.embeddings.device
        tokens = self.tokenizer.pack(sentences, device)
        if self.training:
            tokens = tokens.hiding(HIDDEN_TOKENS, self.tokenizer.masked)
        # Sentences share rows, and each attends to itself alone. That spares padding, and keeps to
        # a few shapes: a CPU compiles bf16 kernels for each new one, which can outlast the work.
        starts, rows, width = share_rows(tokens.mask.sum(1).tolist())
        columns = torch.arange(tokens.mask.shape[1], device=device)
        places = torch.tensor(starts, device=device)[:, None] + columns  # sentences × tokens
        sentence, position = tokens.mask.nonzero(as_tuple=True)
        laid = sentence.new_zeros(3, rows * width)
        laid[:, places[tokens.mask]] = torch.stack(
            [tokens.ids[tokens.mask], position, sentence + 1]
        )
        at_once = batch_tokens(device) * (2 if self.training else 1) // width
        states = []
        for ids, positions, owners in laid.view(3, rows, width).split(at_once, dim=1):
            apart = owners[:, None, :, None] != owners[:, None, None, :]
            with mixed_precision(device):
                output = self.transformer(ids, apart * -1e4, position_ids=positions)
            states.append(output.last_hidden_state.flatten(0, 1).float())
        firsts = tokens.sizes.cumsum(0) - tokens.sizes
        return nn.functional.embedding_bag(places[tokens.inner], torch.cat(states), firsts)

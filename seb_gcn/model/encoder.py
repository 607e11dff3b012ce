"""The transformer, pooled from tokens to words."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from ltp_core.models.utils import load_transformers
from torch import nn

from seb_gcn.devices import ATTENTION
from seb_gcn.text.packing import run_packed
from seb_gcn.text.tokens import Tokenizer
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
        self.large = self.width >= 512  # such an encoder wants gentler training

    @classmethod
    def laid_out(cls, folder: Path) -> Encoder:
        """With the folder's architecture and tokens, and random weights."""
        return cls(read_config(folder), Tokenizer.load(folder))

    @classmethod
    def load(cls, folder: Path) -> Encoder:
        encoder = cls.laid_out(folder)
        encoder.transformer.load_state_dict(read_weights(folder))
        return encoder

    def save_layout(self, folder: Path) -> None:
        write_json(self.config, folder / "config.json")
        self.tokenizer.save(folder)

    def save(self, folder: Path) -> None:
        save_weights(self.transformer, folder)
        self.save_layout(folder)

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
        states, places = run_packed(self.transformer, tokens)
        firsts = tokens.sizes.cumsum(0) - tokens.sizes
        return nn.functional.embedding_bag(places[tokens.inner], states, firsts)

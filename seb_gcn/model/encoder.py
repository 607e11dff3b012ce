"""The transformer, pooled from tokens to words."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from ltp_core.models.utils import load_transformers
from torch import nn

from seb_gcn.devices import ATTENTION, batch_tokens
from seb_gcn.text.tokens import Tokenizer, by_length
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
        pooled: dict[int, torch.Tensor] = {}
        lengths = [self.tokenizer.length(words) for words in sentences]
        for group in by_length(lengths, batch_tokens(device)):
            tokens = self.tokenizer.pack([sentences[index] for index in group], device)
            if self.training:
                tokens = tokens.hiding(HIDDEN_TOKENS, self.tokenizer.masked)
            states = self.transformer(tokens.ids, tokens.mask).last_hidden_state.flatten(0, 1)
            inner = tokens.inner.flatten().nonzero().squeeze(1)
            words = nn.functional.embedding_bag(
                inner, states, tokens.sizes.cumsum(0) - tokens.sizes
            )
            pooled.update(zip(group, words.split([len(sentences[i]) for i in group]), strict=True))
        return torch.cat([pooled[index] for index in range(len(sentences))])

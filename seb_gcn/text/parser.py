"""Syntactic trees and semantic graphs from a checkpoint in LTP's format.

We call LTP's modules and decoder directly. Its `pipeline` scores every relation for every pair
of words, and needs a tokenizer method that transformers 5 removed.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from ltp.nerual import LTP
from ltp_extension.algorithms import eisner
from torch import nn
from torch.nn.functional import pad

from seb_gcn.devices import ATTENTION, batch_characters, batch_tokens
from seb_gcn.text.document import Sentence
from seb_gcn.text.packing import run_packed
from seb_gcn.text.tokens import Tokenizer, Tokens, by_length
from seb_gcn.weights import WEIGHTS, read_config, read_weights, save_weights, write_json

TASKS = {"syntax": "dep", "semantics": "sdp"}  # our parts, and LTP's names for them


class Parser(nn.Module):
    def __init__(self, config: dict[str, Any], tokenizer: Tokenizer) -> None:
        super().__init__()
        self.config = config
        self.tokenizer = tokenizer
        self.module = LTP(config=config, tokenizer=None).model
        self.module.backbone.set_attn_implementation(ATTENTION)
        self.relations: dict[str, list[str]] = {
            part: config["vocabs"][task] for part, task in TASKS.items()
        }

    @classmethod
    def load(cls, folder: Path) -> Parser:
        parser = cls(read_config(folder), Tokenizer.load(folder))
        if (folder / WEIGHTS).exists():
            weights = read_weights(folder)
        else:  # as LTP publishes its own
            weights = torch.load(folder / "pytorch_model.bin", "cpu", weights_only=True)
            weights.pop("backbone.embeddings.position_ids", None)
        parser.module.load_state_dict(weights)
        return parser.eval()

    def save(self, folder: Path) -> None:
        save_weights(self.module, folder)
        write_json(self.config, folder / "config.json")
        self.tokenizer.save(folder)

    def forward(self, tokens: Tokens) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Return the tokens' states, which of them stand for each root and word, and which of
        those places are real. As in LTP, the root is [CLS] and a word is its first token."""
        states, places = run_packed(self.module.backbone, tokens)
        chosen = places[:, :1] + pad(tokens.starts + 1, (1, 0))
        return (
            self.module.processor["dep"].dropout(states),
            chosen,
            pad(tokens.words, (1, 0), value=True),
        )

    def score_arcs(self, part: str, states: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        """Score every head for every word: sentences × dependents × heads."""
        layers = self.module.task_heads[TASKS[part]]
        heads, dependents = layers.mlp_arc(states).chunk(2, dim=-1)
        scores: torch.Tensor = layers.arc_atten(dependents, heads).squeeze(1)
        possible = real[:, None, :] & real[:, :, None]
        possible &= ~torch.eye(real.shape[1], dtype=torch.bool, device=real.device)
        possible[:, 0] = False
        return scores.masked_fill(~possible, -torch.inf)

    def score_relations(self, part: str, states: torch.Tensor, arcs: torch.Tensor) -> torch.Tensor:
        """Score every relation for the given rows of `(sentence, dependent, head)` alone."""
        layers = self.module.task_heads[TASKS[part]]
        heads, dependents = layers.mlp_rel(states).chunk(2, dim=-1)
        head = pad(heads[arcs[:, 0], arcs[:, 2]], (0, 1), value=1.0)
        dependent = pad(dependents[arcs[:, 0], arcs[:, 1]], (0, 1), value=1.0)
        by_relation = torch.einsum("ai,rij->arj", dependent, layers.rel_atten.weight)
        return torch.einsum("arj,aj->ar", by_relation, head)

    def parse(
        self,
        sentences: Sequence[Sentence],
        parts: Sequence[str] = tuple(TASKS),
        report: Callable[[int, int], object] = max,  # sentences done, and in all
    ) -> None:
        """Fill in the named parses, for the sentences that lack one of them."""
        device = next(self.parameters()).device
        waiting = [each for each in sentences if not each.arcs.keys() >= set(parts)]
        at_once = batch_characters(device) // 16  # all their states are held together
        for start in range(0, len(waiting), at_once):
            self._parse(waiting[start : start + at_once], parts, device)
            report(start, len(waiting))

    @torch.inference_mode()
    def _parse(self, waiting: list[Sentence], parts: Sequence[str], device: torch.device) -> None:
        tokens, chosen, padded = self(self.tokenizer.pack([each.words for each in waiting], device))
        for group in by_length([len(each.words) + 1 for each in waiting], batch_tokens(device)):
            batch = [waiting[index] for index in group]
            longest = len(batch[-1].words) + 1
            states, real = tokens[chosen[group, :longest]], padded[group, :longest]
            for part in parts:
                arcs = _decode(self.score_arcs(part, states, real), real, part == "semantics")
                relations = self.score_relations(part, states, arcs).argmax(1, keepdim=True)
                rows = torch.cat([arcs, relations], dim=1).cpu().numpy().astype(np.int16)
                bounds = np.searchsorted(rows[:, 0], np.arange(len(batch) + 1)).tolist()
                for index, sentence in enumerate(batch):
                    sentence.arcs[part] = rows[bounds[index] : bounds[index + 1], 1:]


def _decode(scores: torch.Tensor, real: torch.Tensor, graph: bool) -> torch.Tensor:
    """LTP's decoding: the best projective tree and, for a graph, any other arc scored above 0."""
    trees = eisner(scores.flatten().tolist(), real.sum(1).tolist(), True)
    sentence, word = real[:, 1:].nonzero(as_tuple=True)
    heads = torch.from_numpy(np.concatenate(trees)).to(scores.device)
    if not graph:
        return torch.stack([sentence, word + 1, heads], dim=1)
    scores[sentence, word + 1, heads] = torch.inf
    return ((scores > 0) & (scores > scores.transpose(1, 2))).nonzero()

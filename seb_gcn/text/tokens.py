"""Turn sentences of words into a transformer's padded WordPiece ids."""

import functools
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import BertWordPieceTokenizer


class Tokens(NamedTuple):
    ids: torch.Tensor  # sentences × tokens, with [CLS] and [SEP]
    mask: torch.Tensor  # sentences × tokens, false on padding
    inner: torch.Tensor  # sentences × tokens, true on the tokens of words
    words: torch.Tensor  # sentences × words, false on padding
    starts: torch.Tensor  # sentences × words, each word's first token, not counting [CLS]
    sizes: torch.Tensor  # tokens in each word, over all the sentences in order

    def hiding(self, share: float, mask_id: int) -> Tokens:
        """Replace a random share of the words' tokens with [MASK]: our noise for training."""
        hidden = self.inner & (torch.rand(self.ids.shape, device=self.ids.device) < share)
        return self._replace(ids=self.ids.masked_fill(hidden, mask_id))


class Tokenizer:
    """Gives every word at least one token, and never more tokens than it has characters."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.vocabulary = list(vocabulary)
        numbers = {token: number for number, token in enumerate(vocabulary)}
        self.pad, self.unknown, self.first, self.last, self.masked = (
            numbers[name] for name in ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")
        )
        self._wordpiece = BertWordPieceTokenizer(numbers, lowercase=True)
        self.word = functools.lru_cache(maxsize=100_000)(self._word)

    @classmethod
    def load(cls, folder: Path) -> Tokenizer:
        return cls((folder / "vocab.txt").read_text("utf-8").removesuffix("\n").split("\n"))

    def save(self, folder: Path) -> None:
        (folder / "vocab.txt").write_text("\n".join(self.vocabulary) + "\n", "utf-8", newline="\n")

    def _word(self, word: str) -> tuple[int, ...]:
        ids = self._wordpiece.encode(word, add_special_tokens=False).ids
        return tuple(ids[: len(word)]) or (self.unknown,)

    def length(self, words: Sequence[str]) -> int:
        return 2 + sum(map(len, map(self.word, words)))

    def flat(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the words' ids end to end, and how many each word has."""
        pieces = list(map(self.word, words))
        ids = np.fromiter(chain.from_iterable(pieces), np.int64)
        return ids, np.fromiter(map(len, pieces), np.int64)

    def pack(self, sentences: Sequence[Sequence[str]], device: torch.device) -> Tokens:
        flat, sizes = self.flat(list(chain.from_iterable(sentences)))
        counts = np.fromiter(map(len, sentences), np.int64)
        words = np.arange(counts.max()) < counts[:, None]
        grid = np.zeros(words.shape, np.int64)
        grid[words] = sizes
        lengths = grid.sum(1, keepdims=True)
        columns = np.arange(lengths.max() + 2)
        inner = (columns > 0) & (columns <= lengths)
        ids = np.where(columns == lengths + 1, self.last, self.pad)
        ids[:, 0] = self.first
        ids[inner] = flat
        arrays = ids, columns <= lengths + 1, inner, words, (grid.cumsum(1) - grid) * words, sizes
        return Tokens(*(torch.from_numpy(array).to(device) for array in arrays))


def by_length(lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    """Group indices into batches of like length, each at most `size` long once padded."""
    batch: list[int] = []
    total = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded = (len(batch) + 1) * lengths[index]
        # A batch also ends where its padding would cost more than starting another one.
        if batch and (padded > size or padded - total - lengths[index] > size // 16):
            yield batch
            batch, total = [], 0
        batch.append(index)
        total += lengths[index]
    if batch:
        yield batch

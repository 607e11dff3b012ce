"""The public corpora and treebanks. Every recipe gets its training text from here, filtered."""

import functools
import json
import lzma
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from recipes.holdout import HeldOut

# The corpora that bundled weights may learn from; `tnews` and `titles-31` are benchmarks only.
TRAINING = (
    "thucnews-titles",
    "toutiao",
    "nlpcc2017",
    "thucnews-articles",
    "sohu-articles",
    "chinanews",
    "taiwan-2026",
)
DEV_SHARE = 16  # a corpus with a test split but no dev split gives up one training row in 16


class Row(NamedTuple):
    text: str
    label: str


@dataclass
class Tree:
    words: list[str]
    arcs: list[tuple[int, int, str]]  # dependent, head, relation

    @property
    def text(self) -> str:
        return "".join(self.words)


def _in_dev_slice(text: str) -> bool:
    return zlib.crc32(text.encode()) % DEV_SHARE == 0


class Corpora:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def rows(self, corpus: str, split: str) -> list[Row]:
        if split == "train":
            return [row for row in self.published(corpus, split) if row.text not in self.held_out]
        if split == "dev" and not self._path(corpus, "dev").exists():
            if not self._path(corpus, "test").exists():
                return []
            tests = HeldOut(row.text for row in self.published(corpus, "test"))
            sliced = (row for row in self.published(corpus, "train") if _in_dev_slice(row.text))
            return [row for row in sliced if row.text not in tests]
        return self.published(corpus, split)

    def trees(self, treebank: str, split: str) -> list[Tree]:
        if split == "test":
            return self._read_trees(f"{treebank}-test")
        trees = self._read_trees(f"{treebank}-train")
        if split == "dev":
            return [tree for tree in trees if _in_dev_slice(tree.text)]
        return [tree for tree in trees if tree.text not in self.held_out]

    @functools.cached_property
    def held_out(self) -> HeldOut:
        names = [path.parent.name for path in self.folder.glob("*/test.jsonl.xz")]
        banks = [path.name.split("-")[0] for path in self.folder.glob("treebanks/*-test.conll.xz")]
        texts: list[str] = []
        for split in ("dev", "test"):
            texts += [row.text for name in names for row in self.rows(name, split)]
            texts += [tree.text for bank in banks for tree in self.trees(bank, split)]
        return HeldOut(texts)

    def _path(self, corpus: str, split: str) -> Path:
        return self.folder / corpus / f"{split}.jsonl.xz"

    def published(self, corpus: str, split: str) -> list[Row]:
        """Unfiltered: for scoring and comparing, never for bundled weights."""
        with lzma.open(self._path(corpus, split), "rt", encoding="utf-8") as lines:
            return [Row(row["text"], row["label"]) for row in map(json.loads, lines)]

    def _read_trees(self, name: str) -> list[Tree]:
        content = lzma.decompress((self.folder / "treebanks" / f"{name}.conll.xz").read_bytes())
        trees = []
        for block in content.decode().strip().split("\n\n"):
            rows = [line.split("\t") for line in block.split("\n") if line[:1].isdigit()]
            words = {row[0]: row for row in rows}.values()  # a word has a row for each head
            arcs = [(int(row[0]), int(row[6]), row[7]) for row in rows]
            trees.append(Tree([row[1] for row in words], arcs))
        return trees

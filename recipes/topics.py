"""The corpora's rows as parsed examples of a model's topics."""

import logging
import random
import zlib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from recipes.command import cached
from recipes.corpora import Corpora, Row
from recipes.datelines import swap_datelines
from seb_gcn.text.parser import Parser
from seb_gcn.training.examples import Example, Shelf

log = logging.getLogger(__name__)


@dataclass
class Topics:
    corpora: Corpora
    parser: Parser
    cache: Path
    english: dict[str, str]  # each topic's English name
    allowed: dict[str, dict[str, list[str]]]  # corpus → label → the topics that count as right
    weights: dict[str, float] = field(default_factory=dict)  # of a corpus's rows
    caps: dict[str, int] = field(default_factory=dict)  # on its training rows of one label

    @property
    def names(self) -> list[str]:
        return list(self.english)

    def rows(self, corpus: str, split: str) -> list[Row]:
        rows = [
            row for row in self.corpora.rows(corpus, split) if row.label in self.allowed[corpus]
        ]
        if split == "test":
            return rows
        draw = random.Random(0)
        if split == "train":
            taken, kept = Counter[str](), []
            for row in draw.sample(rows, len(rows)):
                taken[row.label] += 1
                if taken[row.label] <= self.caps.get(corpus, len(rows)):
                    kept.append(row)
            rows = kept
        return swap_datelines(rows, draw)

    def examples(self, corpus: str, rows: list[Row], budget: int) -> list[Example]:
        """Parse the rows, or fetch their parses from the cache. Rare labels weigh more."""
        texts = [row.text for row in rows]
        log.info("reading %d rows of %s", len(rows), corpus)
        path = self.cache / f"{corpus}-{budget}-{zlib.crc32(repr(texts).encode()):08x}.pickle"
        documents = cached(path, lambda: Shelf().read(texts, budget, self.parser))
        counts, names = Counter(row.label for row in rows), self.names
        usual = len(rows) / len(counts)
        return [
            Example(
                document,
                tuple(map(names.index, self.allowed[corpus][row.label])),
                self.weights.get(corpus, 1.0) * min(3.0, (usual / counts[row.label]) ** 0.6),
            )
            for document, row in zip(documents, rows, strict=True)
        ]

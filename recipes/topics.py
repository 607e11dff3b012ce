"""The corpora's rows as parsed examples of a model's topics."""

import logging
import random
import zlib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import regex

from recipes.command import cached
from recipes.corpora import Corpora, Row
from seb_gcn.text.parser import Parser
from seb_gcn.training.examples import Example, Shelf

# "中新网北京1月2日电", "〔記者…報導〕", "新浪体育讯": these name the publisher and its desk.
DATELINE = regex.compile(
    r"(?m)^[（(〔【][^\n）)〕】]{2,30}[）)〕】]|^[^\n，。]{2,18}(?:日电|日讯|[讯訊](?=[\s（(]))|^新浪\w\w讯"
)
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
        if split != "train":
            return rows
        draw, taken, kept = random.Random(0), Counter[str](), []
        for text, label in draw.sample(rows, len(rows)):
            taken[label] += 1
            if taken[label] <= self.caps.get(corpus, len(rows)):
                title, newline, body = text.partition("\n")
                body = DATELINE.sub("", body) if draw.random() < 0.7 else body
                kept.append(Row(title + newline + body, label))
        return kept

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

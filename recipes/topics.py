"""The corpora's rows as parsed examples of the 17 topics, and how a model is scored on them."""

import json
import logging
import pickle
import random
import zlib
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import regex

from recipes.corpora import Corpora, Row
from seb_gcn.text.batches import read_batches
from seb_gcn.text.parser import Parser
from seb_gcn.training.fit import Example

SCORED = ("toutiao", "thucnews-articles", "sohu-articles", "chinanews", "taiwan-2026")
ROWS_A_LABEL = {"thucnews-titles": 4000, "thucnews-articles": 700}  # training caps, for time
WEIGHTS = {"thucnews-titles": 0.8, "nlpcc2017": 0.8, "toutiao": 1.0}  # articles are fewer: 1.5
# "中新网北京1月2日电", "〔記者…報導〕", "新浪体育讯": these name the publisher and its desk.
_DATELINE = regex.compile(
    r"(?m)^[（(〔【][^\n）)〕】]{2,30}[）)〕】]|^[^\n，。]{2,18}(?:日电|日讯|[讯訊](?=[\s（(]))|^新浪\w\w讯"
)
log = logging.getLogger(__name__)


class Topics:
    def __init__(self, corpora: Corpora, parser: Parser, cache: Path) -> None:
        self.corpora, self.parser, self.cache = corpora, parser, cache
        described = json.loads((corpora.folder / "topics.json").read_bytes())
        self.english: dict[str, str] = described["topics"]
        self.names = list(self.english)
        self.allowed: dict[str, dict[str, list[str]]] = described["corpora"]

    def rows(self, corpus: str, split: str) -> list[Row]:
        rows = [
            row for row in self.corpora.rows(corpus, split) if row.label in self.allowed[corpus]
        ]
        if split != "train":
            return rows
        draw, taken, kept = random.Random(0), Counter[str](), []
        for text, label in draw.sample(rows, len(rows)):
            taken[label] += 1
            if taken[label] <= ROWS_A_LABEL.get(corpus, len(rows)):
                title, newline, body = text.partition("\n")
                body = _DATELINE.sub("", body) if draw.random() < 0.7 else body
                kept.append(Row(title + newline + body, label))
        return kept

    def examples(self, corpus: str, rows: list[Row], budget: int) -> list[Example]:
        """Parse the rows, or fetch their parses from the cache. Rare labels weigh more."""
        texts = [row.text for row in rows]
        path = self.cache / f"{corpus}-{budget}-{zlib.crc32(repr(texts).encode()):08x}.pickle"
        if not path.exists():
            log.info("parsing %d rows of %s", len(rows), corpus)
            documents = []
            for batch in read_batches(texts, budget, 30_000):
                self.parser.parse([sentence for each in batch for sentence in each.sentences])
                documents += batch
            path.with_suffix(".partial").write_bytes(pickle.dumps(documents))
            path.with_suffix(".partial").replace(path)
        counts = Counter(row.label for row in rows)
        usual = len(rows) / len(counts)
        return [
            Example(
                document,
                tuple(map(self.names.index, self.allowed[corpus][row.label])),
                WEIGHTS.get(corpus, 1.5) * min(3.0, (usual / counts[row.label]) ** 0.6),
            )
            for document, row in zip(pickle.loads(path.read_bytes()), rows, strict=True)
        ]


def mean_label_accuracy(rows: list[Row], right: np.ndarray, fewest: int = 50) -> dict[str, float]:
    """Accuracy averaged over the labels that have enough rows, with its 95% margin."""
    by_label = defaultdict(list)
    for row, hit in zip(rows, right, strict=True):
        by_label[row.label].append(hit)
    groups = [hits for hits in by_label.values() if len(hits) >= fewest]
    spread = sum(np.var(hits) / len(hits) for hits in groups) ** 0.5 / len(groups)
    score = np.mean([np.mean(hits) for hits in groups])
    return {
        "score": round(float(score), 4),
        "margin": round(1.96 * float(spread), 4),
        "rows": len(rows),
    }

"""Treebanks as the parser's own sentences, and how a parser is scored on them."""

import numpy as np

from recipes.corpora import Corpora
from seb_gcn.text.document import Sentence
from seb_gcn.text.normalise import normalise
from seb_gcn.text.parser import TASKS, Parser

LONGEST = 126  # characters, which the compact encoder has positions for


def gold_sentences(corpora: Corpora, parser: Parser, part: str, split: str) -> list[Sentence]:
    number = parser.relations[part].index
    return [
        Sentence(
            [normalise(word)[0] for word in tree.words],
            [],
            {part: np.array([(word, head, number(name)) for word, head, name in tree.arcs])},
        )
        for tree in corpora.trees(TASKS[part], split)
        if len(tree.text) <= LONGEST
    ]


def score(parser: Parser, part: str, gold: list[Sentence]) -> dict[str, float]:
    """F1 of arcs, punctuation included. On trees that is the usual attachment score."""
    parsed = [Sentence(sentence.words, []) for sentence in gold]
    parser.parse(parsed, [part])
    wanted, found = (
        {(index, *arc) for index, each in enumerate(sentences) for arc in each.arcs[part].tolist()}
        for sentences in (gold, parsed)
    )
    heads = {arc[:3] for arc in wanted} & {arc[:3] for arc in found}
    mean = (len(wanted) + len(found)) / 2
    return {
        "unlabelled": round(len(heads) / mean, 4),
        "labelled": round(len(wanted & found) / mean, 4),
        "sentences": len(gold),
    }


def scores(corpora: Corpora, parser: Parser) -> dict[str, dict[str, float]]:
    return {
        f"{task}-{split}": score(parser, part, gold_sentences(corpora, parser, part, split))
        for part, task in TASKS.items()
        for split in ("dev", "test")
    }

"""A text as the model reads it: sentences of words that remember where they were typed."""

from dataclasses import dataclass, field

import numpy as np

from seb_gcn.text.normalise import normalise
from seb_gcn.text.sentences import Span, choose_sentences, split_sentences
from seb_gcn.text.words import cut_words


@dataclass(slots=True)
class Sentence:
    """Normalised words and their spans in the input.

    The parser fills in `arcs["syntax"]` and `arcs["semantics"]`. Each is an array of rows
    `(dependent, head, relation number)`, 1-based, with 0 the root.
    """

    words: list[str]
    spans: list[Span]
    arcs: dict[str, np.ndarray] = field(default_factory=dict)


@dataclass(slots=True)
class Document:
    text: str
    sentences: list[Sentence]
    unread: list[Span]


def read_sentence(text: str, span: Span, dictionary: str = "") -> Sentence:
    start, end = span
    folded, offsets = normalise(text[start:end])
    words = list(cut_words(folded, dictionary))
    spans = [(start + offsets[at], start + offsets[at + len(word)]) for word, at in words]
    return Sentence([word for word, _ in words], spans)


def read_document(text: str, budget: int, dictionary: str = "") -> Document:
    """Cut into words the sentences that fit a reading budget, given in characters."""
    spans = split_sentences(text)
    chosen = choose_sentences(spans, budget)
    bounds = zip([-1, *chosen], [*chosen, len(spans)], strict=True)
    unread = [(spans[a + 1][0], spans[b - 1][1]) for a, b in bounds if b - a > 1]
    sentences = [read_sentence(text, spans[index], dictionary) for index in chosen]
    return Document(text, sentences, unread)

"""What `Classifier.explain` returns: plain data, with offsets into the text as it was typed."""

from dataclasses import asdict, dataclass
from typing import Any

from seb_gcn.errors import Message

type Arc = tuple[int, int, str]  # dependent, head, relation; 1-based, with 0 the root


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    attention: float  # sums to 1 over the sentence


@dataclass(frozen=True)
class ExplainedSentence:
    start: int
    end: int
    attention: float  # sums to 1 over the article
    words: list[Word]
    syntax: list[Arc]
    semantics: list[Arc]


@dataclass(frozen=True)
class Explanation:
    text: str
    label: str
    confidence: float
    doubt: Message | None
    probabilities: dict[str, float]
    sentences: list[ExplainedSentence]
    unread: list[tuple[int, int]]  # spans that the reading budget left out

    @property
    def needs_review(self) -> bool:
        return self.doubt is not None

    @property
    def note(self) -> str:
        return self.doubt.en if self.doubt else ""

    def to_dict(self) -> dict[str, Any]:
        """The object that `seb-gcn classify --json` prints."""
        return {
            "label": self.label,
            "confidence": self.confidence,
            "needs_review": self.needs_review,
            "note": self.note,
            "probabilities": self.probabilities,
            "sentences": [asdict(sentence) for sentence in self.sentences],
            "unread": self.unread,
        }

"""A document as a flat run of words or of characters, and a vocabulary of them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from seb_gcn.text.document import Document

MOST_WORDS = 60_000
STOP_WORDS = {
    "none": "",
    "english": """a about above after again against all am an and any are as at be because been
    before being below between both but by can did do does doing down during each few for from
    further had has have having he her here hers him his how i if in into is it its just me more
    most my no nor not now of off on once only or other our out over own s same she should so some
    such t than that the their them then there these they this those through to too under until up
    very was we were what when where which while who whom why will with you your . - / : ; % =""",
}


def tokens(document: Document, nodes: str) -> Sequence[str]:
    words = [word for sentence in document.sentences for word in sentence.words]
    return words if nodes == "words" else "".join(words)


def vocabulary(runs: Iterable[Sequence[str]], fewest: int, stop_words: str = "none") -> list[str]:
    """The commonest tokens. Number 0 stands for all the others."""
    counts = Counter(token for run in runs for token in run)
    stopped = set(STOP_WORDS[stop_words].split())
    kept = (token for token, n in counts.most_common() if n >= fewest and token not in stopped)
    return ["", *kept][:MOST_WORDS]


def numbered(
    runs: Sequence[Sequence[str]], numbers: Mapping[str, int]
) -> tuple[np.ndarray, np.ndarray]:
    """Return the tokens' numbers end to end, and the run that each is in."""
    ids = np.fromiter((numbers.get(token, 0) for run in runs for token in run), np.int32)
    return ids, np.repeat(np.arange(len(runs), dtype=np.int32), list(map(len, runs)))

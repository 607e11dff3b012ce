"""The filter that keeps copies of dev and test rows out of everything that we train."""

from collections.abc import Iterable

import regex

from seb_gcn.text.normalise import normalise

# Punctuation, spaces and tags such as "(组图)" differ between copies of one story.
_NOISE = regex.compile(r"\((?:组?图|视频|附图|图文)\)|[^\p{L}\p{N}]")
_SHORTEST_TITLE = 5
_LEAD = 60


def fingerprints(text: str) -> set[str]:
    """What identifies a story: its title, how it opens, and how its body opens."""
    title, _, body = text.strip().partition("\n")
    title, body = (_NOISE.sub("", normalise(part[:400])[0]) for part in (title, body))
    prints = {(title + body)[:_LEAD]}
    prints.update(part[:_LEAD] for part in (title, body) if len(part) >= _SHORTEST_TITLE)
    return prints


class HeldOut:
    """`text in held_out` is true of any copy of the given texts."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._prints = {mark for text in texts for mark in fingerprints(text)}

    def __contains__(self, text: str) -> bool:
        return not self._prints.isdisjoint(fingerprints(text))

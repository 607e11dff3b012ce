"""Fold width, case and Traditional characters, keeping each character's place in the input."""

import unicodedata
from collections.abc import Sequence

import opencc
import regex

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
_TO_SIMPLIFIED = opencc.OpenCC("t2s")


class _Folding(dict[int, str]):
    """A `str.translate` table that maps each character to exactly one character."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        folded = unicodedata.normalize("NFKC", char).lower()
        if char.isspace() or unicodedata.category(char) in ("Cc", "Cs"):
            folded = " "
        self[code] = folded if len(folded) == 1 else char
        return self[code]


_FOLDING = _Folding(str.maketrans("「」『』", "“”‘’"))  # type: ignore[arg-type]


def normalise(text: str) -> tuple[str, Sequence[int]]:
    """Return the text as the model reads it, and where each of its characters starts in `text`.

    The offsets end with `len(text)`, so the slice `[a:b]` came from `offsets[a]:offsets[b]`.
    """
    offsets: Sequence[int] = range(len(text) + 1)
    if hidden := {match.start() for match in _INVISIBLE.finditer(text)}:
        offsets = [at for at in offsets if at not in hidden]
        text = _INVISIBLE.sub("", text)
    return _TO_SIMPLIFIED.convert(text.translate(_FOLDING)), offsets

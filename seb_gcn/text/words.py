"""Cut a normalised sentence into jieba's words."""

import functools
import io
import warnings
from bisect import bisect
from collections.abc import Iterator

import regex

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # jieba has invalid escapes and imports pkg_resources
    import jieba

# jieba knows Chinese and ASCII, and would cut "café", "한국" or a flag into single code points.
_FOREIGN = regex.compile(
    r"(?V1)([a-z]*+(?:[[\p{L}\p{M}]--[\p{Han}a-z]][a-z]*+)+"
    r"|[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}]+)"
)


class _Cutter:
    """jieba, given its dictionary one first character at a time: all of it takes a second.

    The instance is our own, so a program's `jieba.add_word` cannot change a model's answers.
    """

    def __init__(self) -> None:
        self._jieba = jieba.Tokenizer()
        with self._jieba.get_dict_file() as file:
            entries = file.read()
        self._entries = sorted(entries.splitlines(keepends=True))
        self._jieba.total = sum(map(int, entries.split()[1::3]))
        self._jieba.initialized = True
        self._loaded: set[str] = set()

    def cut(self, text: str) -> Iterator[str]:
        for char in set(text) - self._loaded:
            first, last = (bisect(self._entries, char.encode() + end) for end in (b"", b"\xff"))
            words, _ = self._jieba.gen_pfdict(io.BytesIO(b"".join(self._entries[first:last])))
            self._jieba.FREQ.update(words)
            self._loaded.add(char)
        return self._jieba.cut(text)


_cutter = functools.cache(_Cutter)


def cut_words(sentence: str) -> Iterator[tuple[str, int]]:
    """Yield each word with its start. Spaces separate words and are not words themselves."""
    start = 0
    for index, piece in enumerate(_FOREIGN.split(sentence)):
        for word in (piece,) if index % 2 else _cutter().cut(piece):
            if word != " ":
                yield word, start
            start += len(word)

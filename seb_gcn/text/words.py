"""Cut a normalised sentence into jieba's words."""

import functools
import io
import warnings
from bisect import bisect
from collections.abc import Iterator

import regex

from seb_gcn.text.normalise import normalise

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

    def __init__(self, dictionary: str) -> None:
        self._jieba = jieba.Tokenizer()
        self._entries, self._jieba.total = _entries()
        self._jieba.initialized = True
        self._loaded: set[str] = set()
        for line in filter(None, map(str.strip, dictionary.splitlines())):
            word, count, _ = jieba.re_userdict.match(normalise(line)[0] or line).groups()
            self._load(word)
            self._jieba.add_word(word, int(count or 0) or None)  # 0 would act on every instance

    def cut(self, text: str) -> Iterator[str]:
        self._load(text)
        return self._jieba.cut(text)

    def _load(self, text: str) -> None:
        for char in set(text) - self._loaded:
            first, last = (bisect(self._entries, char.encode() + end) for end in (b"", b"\xff"))
            words, _ = self._jieba.gen_pfdict(io.BytesIO(b"".join(self._entries[first:last])))
            self._jieba.FREQ.update(words)
            self._loaded.add(char)


@functools.cache
def _entries() -> tuple[list[bytes], int]:
    with jieba.Tokenizer().get_dict_file() as file:
        entries = file.read()
    return sorted(entries.splitlines(keepends=True)), sum(map(int, entries.split()[1::3]))


_cutter = functools.lru_cache(maxsize=4)(_Cutter)


def cut_words(sentence: str, dictionary: str = "") -> Iterator[tuple[str, int]]:
    """Yield each word with its start. Spaces separate words and are not words themselves.

    `dictionary` is the text of a jieba user dictionary.
    """
    start = 0
    for index, piece in enumerate(_FOREIGN.split(sentence)):
        for word in (piece,) if index % 2 else _cutter(dictionary).cut(piece):
            if word != " ":
                yield word, start
            start += len(word)

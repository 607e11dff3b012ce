"""Cut a normalised sentence into jieba's words."""

import functools
import warnings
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


@functools.cache
def _jieba() -> jieba.Tokenizer:
    # Our own instance, so that a program's `jieba.add_word` cannot change a model's answers.
    # Filling it here also avoids jieba's cache file in the shared temporary folder.
    cutter = jieba.Tokenizer()
    cutter.FREQ, cutter.total = cutter.gen_pfdict(cutter.get_dict_file())
    cutter.initialized = True
    return cutter


def cut_words(sentence: str) -> Iterator[tuple[str, int]]:
    """Yield each word with its start. Spaces separate words and are not words themselves."""
    start = 0
    for index, piece in enumerate(_FOREIGN.split(sentence)):
        for word in (piece,) if index % 2 else _jieba().cut(piece):
            if word != " ":
                yield word, start
            start += len(word)

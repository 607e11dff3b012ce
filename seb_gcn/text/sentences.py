"""Find sentences, and choose which of a long article's to read."""

from collections.abc import Iterator

import regex

type Span = tuple[int, int]

MAX_SENTENCE = 96  # characters; parsing costs the cube of a sentence's length
_BLANK = r"\s\p{Cc}\p{Cf}\p{Cs}\p{Variation_Selector}"
_SENTENCE = regex.compile(rf"[^{_BLANK}][^。！？!?\r\n\u2028\u2029]*[。！？!?]*[”’」』）)]*")
_VISIBLE = regex.compile(rf"[^{_BLANK}]")
_LAST_PAUSE = regex.compile(r"(?r)[，,；;：:\s]|\.(?=\s)")


def has_text(text: str) -> bool:
    return _VISIBLE.search(text) is not None


def split_sentences(text: str) -> list[Span]:
    """Return every sentence's span. One past `MAX_SENTENCE` is cut at a pause if it has one."""
    spans: list[Span] = []
    for match in _SENTENCE.finditer(text):
        spans.extend(_pieces(text, match.start(), match.start() + len(match.group().rstrip())))
    return spans


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > MAX_SENTENCE:
        pause = _LAST_PAUSE.search(text, start + MAX_SENTENCE // 3, start + MAX_SENTENCE)
        cut = pause.end() if pause else start + MAX_SENTENCE
        yield start, cut
        following = _VISIBLE.search(text, cut, end)
        if following is None:
            return
        start = following.start()
    yield start, end


def choose_sentences(spans: list[Span], budget: int) -> list[int]:
    """Pick about `budget` characters: the opening, then sentences spread evenly over the rest."""
    sizes = [end - start for start, end in spans]
    if sum(sizes) <= budget:
        return list(range(len(spans)))
    lead = spent = 0
    while spent < budget / 3:
        spent += sizes[lead]
        lead += 1
    chosen = set(range(lead))
    rest = len(spans) - lead
    for share in _halvings(2 * rest):
        index = lead + int(share * rest)
        if index not in chosen:
            if spent + sizes[index] / 2 > budget:
                break
            chosen.add(index)
            spent += sizes[index]
    return sorted(chosen)


def _halvings(count: int) -> Iterator[float]:
    """Yield 1/2, 1/4, 3/4, 1/8, 5/8…: wherever the series stops, it covers 0 to 1 evenly."""
    for number in range(1, count + 1):
        yield int(f"{number:b}"[::-1], 2) / 2 ** number.bit_length()

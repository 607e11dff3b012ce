"""The article as HTML, character for character, shaded by attention."""

from collections.abc import Callable
from html import escape

from seb_gcn.explanation import ExplainedSentence, Explanation

FOLD = 240  # a longer stretch of unread text is folded away


def draw_article(
    answer: Explanation, shaded: bool, picked: tuple[int, int], say: Callable[[str, str], str]
) -> str:
    """A row for each sentence with its weight, and one for each stretch that was not read."""
    peak = max(each.attention * word.attention for each in answer.sentences for word in each.words)
    rows = {}
    for number, sentence in enumerate(answer.sentences):
        chosen = picked[1] if number == picked[0] else None
        words = _draw_words(answer.text, sentence, number, shaded / peak, chosen)
        rows[sentence.start] = (
            f'<div class="seb-sentence{" seb-picked" * (chosen is not None)}">'
            f'<span class="seb-weight" style="--share:{sentence.attention:.0%}">'
            f'{sentence.attention:.0%}</span><span class="seb-text">{words}</span></div>'
        )
    for start, end in answer.unread:
        text = f'<span class="seb-text">{escape(answer.text[start:end])}</span>'
        if end - start > FOLD:
            size = say(f"{end - start:,} characters", f"{end - start:,} 字")
            text = f"<details><summary>{size}</summary>{text}</details>"
        label = f'<span class="seb-weight">{say("not read", "未读")}</span>'
        rows[start] = f'<div class="seb-sentence seb-unread">{label}{text}</div>'
    return f'<div class="seb-article" lang="zh">{"".join(rows[at] for at in sorted(rows))}</div>'


def _draw_words(
    text: str, sentence: ExplainedSentence, number: int, scale: float, picked: int | None
) -> str:
    pieces, at = [], sentence.start
    for index, word in enumerate(sentence.words):
        share = sentence.attention * word.attention
        pieces.append(
            f"{escape(text[at : word.start])}"
            f'<span class="seb-word{" seb-picked" * (index == picked)}" '
            f'data-pick="{number},{index}" title="{share:.1%}" '
            f'style="--heat:{(share * scale) ** 0.7:.2f}">{escape(word.text)}</span>'
        )
        at = word.end
    return "".join(pieces)

"""Draw a parse as SVG, from plain data. Long sentences grow wider, never smaller."""

import unicodedata
from collections.abc import Sequence
from html import escape
from itertools import accumulate

from seb_gcn.explanation import Arc
from seb_gcn.ui.relations import PUNCTUATION, meaning

LETTER, COLUMN, STOREY = 17, 58, 21  # pixels: a character, the narrowest word, a level of arcs


def arc_levels(arcs: Sequence[Arc]) -> dict[Arc, int]:
    """Lift each arc above every shorter one that it overlaps."""
    levels: dict[Arc, int] = {}
    for arc in sorted((arc for arc in arcs if arc[1]), key=lambda arc: abs(arc[0] - arc[1])):
        left, right = sorted(arc[:2])
        below = (
            n for other, n in levels.items() if min(other[:2]) < right and max(other[:2]) > left
        )
        levels[arc] = 1 + max(below, default=0)
    return levels


def draw_arcs(words: Sequence[str], arcs: Sequence[Arc], language: str) -> str:
    widths = [max(COLUMN, _width(word) + 12) for word in words]
    centres = [0, *(end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True))]
    levels = arc_levels(arcs)
    top = 1 + max(levels.values(), default=0)
    floor = top * STOREY + 14
    lines, labels = [], []
    for arc in arcs:
        dependent, head, relation = arc
        tip, y = centres[dependent], floor - levels.get(arc, top) * STOREY
        if head:
            way = 1 if head < dependent else -1
            tail = centres[head] + way * 7  # beside the head's own incoming arrow
            path = (
                f"M{tail},{floor}V{y + 5}q0,-5 {5 * way},-5H{tip - 5 * way}q{5 * way},0 {5 * way},5"
            )
        else:
            tail, path = tip, f"M{tip},{y}"
        kind = "seb-faint" if relation in PUNCTUATION else "seb-arc" if head else "seb-root"
        hint = f"<title>{escape(f'{relation}: {meaning(relation).say(language)}')}</title>"
        lines.append(
            f'<g class="{kind}">{hint}<path d="{path}V{floor - 5}"/>'
            f'<path class="seb-tip" d="M{tip},{floor}l-3.5,-7h7z"/></g>'
        )
        # On a long arc the label stays near its dependent, where the reader is looking.
        x = tip + max(-60, min(60, (tail - tip) / 2))
        labels.append(f'<text class="{kind}" x="{x}" y="{y + 4}">{hint}{escape(relation)}</text>')
    texts = (
        f'<text class="seb-token" x="{x}" y="{floor + 21}">{escape(word)}</text>'
        for word, x in zip(words, centres[1:], strict=True)
    )
    size = f'width="{sum(widths)}" height="{floor + 32}"'
    return f'<svg class="seb-parse" role="img" {size}>{"".join([*lines, *labels, *texts])}</svg>'


def _width(word: str) -> int:
    return sum(LETTER if unicodedata.east_asian_width(char) in "WF" else 11 for char in word)

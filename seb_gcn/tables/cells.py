"""What a cell says: as it was typed, as text for the model, and as a date."""

import datetime
import html
import json
import re
from collections.abc import Sequence

type Row = list[object]

_TAG = re.compile(
    r"<!--.{0,2000}?-->|<(script|style)\b[^<>]*>[^<]*+(?:<(?!/?\1)[^<]*+)*+</\1>|</?([a-z]\w*)(?:\s[^<>]*)?/?>",
    re.ASCII | re.IGNORECASE | re.DOTALL,
)
_BLOCKS = {"p", "br", "div", "li", "tr", "td", "h1", "h2", "h3", "h4", "section", "article"}
_MISSING = {"na", "n/a", "#n/a", "nan", "none", "null", "\\n"}
_DAY = re.compile(r'[\s"]*((?:19|20)\d\d)(?:(\d\d)(\d\d)\b|[-/.年](\d\d?)[-/.月](\d\d?)(?!\d))')


def as_text(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, list | dict):
        cell = json.dumps(cell, ensure_ascii=False, default=str)
    # JSON can spell half of an emoji, which no encoding can hold.
    return str(cell).encode(errors="backslashreplace").decode()


def prose(cell: object) -> str:
    """The cell without what a crawler left around its text: HTML, quotes, or a word for nothing."""
    text = "\n".join(map(as_text, cell)) if isinstance(cell, list) else as_text(cell)
    text = _TAG.sub(lambda tag: "\n" if (tag[2] or "").lower() in _BLOCKS else "", text)
    text = html.unescape(text).strip()
    if text.count('"') == 2 and text[0] == text[-1] == '"':
        text = text[1:-1].strip()
    return "" if text.lower() in _MISSING else text


def row_text(row: Row, columns: Sequence[int]) -> str:
    """Join the chosen cells a line each, so that a title comes before its body."""
    return "\n".join(filter(None, (prose(row[column]) for column in columns)))


def as_day(cell: object) -> str | None:
    """The ISO date that the cell starts with. Only the year-first order is unambiguous."""
    match = _DAY.match(as_text(cell))
    try:
        return match and datetime.date(*map(int, filter(None, match.groups()))).isoformat()
    except ValueError:
        return None

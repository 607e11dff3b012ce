"""Tell from a table's first rows where its header is, and which columns hold what."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from statistics import mean

from seb_gcn.tables.cells import Row, as_day, as_text, prose
from seb_gcn.text.normalise import normalise

_OF = r"(?:新闻|文章|资讯|稿件|报道|news|article)?"
_TITLE = re.compile(_OF + r"(?:标题|题目|主标题|titles?|headlines?)")
_BODY = re.compile(
    _OF + r"(?:内容|正文|正文内容|内文|文本|全文|原文|文章|新闻"
    r"|contents?|texts?|body|article|essay|sentence|news)"
)
_SUMMARY = re.compile(_OF + r"(?:摘要|导语|简介|描述|summary|abstract|description|lead)")
_LABELS = (  # the likeliest first
    r"finallabel\d*",
    r"labeldesc|labelname|labeltext",
    r"labels?|标签|类别|分类",
    _OF + r"(?:class|category|topic|标签|类别|分类|类型|主题|栏目|频道|版块|板块)(?:name|名称?)?",
)
_OURS = re.compile(r"(?:predictedlabel|correctedlabel|confidence|needsreview|note)\d*")
_NAME_LIKE = re.compile(
    r"[a-z][a-z0-9]{0,30}|.{0,6}(?:标题|内容|正文|文本|名称|描述|摘要|评论|列\d*)"
)
_VALUE = re.compile(r"[-+]?\d[\d\W]*|https?://\S+")
_DATE_NAME = re.compile("date|time|day|日期|时间")
_CHINESE = re.compile("[\u4e00-\u9fff]")
_HEADER_WITHIN = 20  # rows


def name_key(cell: object) -> str:
    """A column's name without case, width, spaces, punctuation or a remark in brackets."""
    return re.sub(r"\(.*?\)|[\W_]", "", normalise(as_text(cell)[:80])[0])


def names_text(cell: object) -> bool:
    return any(names.fullmatch(name_key(cell)) for names in (_TITLE, _BODY, _SUMMARY))


def _chinese(cell: object) -> int:
    return len(_CHINESE.findall(prose(cell)[:2000]))


def _is_value(cell: object) -> bool:
    return bool(_VALUE.fullmatch(prose(cell)) or as_day(cell))


def find_header(records: Sequence[Row]) -> int:
    """The header's 1-based place among the records, or 0 where the first row is data."""
    filled = [sum(bool(as_text(cell).strip()) for cell in record) for record in records]
    columns = list(zip_longest(*records))
    if not columns:
        return 0
    main = max(range(len(columns)), key=lambda index: sum(map(_chinese, columns[index])))

    def named(place: int) -> bool:
        return any(map(names_text, records[place])) and _chinese(columns[main][place]) <= 8

    def named_and_wide(place: int) -> bool:
        return named(place) and 2 * filled[place] > len(columns)

    def unlike_the_rest(place: int) -> bool:
        cell = columns[main][place]
        if 2 * filled[place] <= len(columns) or _chinese(cell) > 8 or _is_value(cell):
            return False
        above_values = any(
            prose(column[place]) and not _is_value(column[place]) and all(map(_is_value, below))
            for column in columns
            if (below := list(filter(prose, column[place + 1 : place + 9])))
        )
        return above_values or bool(_NAME_LIKE.fullmatch(name_key(cell)))

    for is_header in (named_and_wide, named, unlike_the_rest):
        for place in range(min(len(records), _HEADER_WITHIN)):
            # What lies above a header is a title or a remark: narrower than the table.
            above = max(filled[:place], default=0)
            lone_title = (
                is_header is not unlike_the_rest and above == 1 and sum(filled[:place]) <= 3
            )
            if (above < filled[place] or lone_title) and is_header(place):
                return place + 1
    return 0


def suggest_text(names: Sequence[str], rows: Sequence[Row]) -> list[str]:
    """The title column and the body column, by their names or else by what they hold."""
    cells = {name: [row[index] for row in rows] for index, name in enumerate(names)}
    size = {name: mean(map(_chinese, column or [""])) for name, column in cells.items()}
    ranked = sorted(names, key=lambda name: -size[name])

    def called(pattern: re.Pattern[str]) -> list[str]:
        return [name for name in ranked if pattern.fullmatch(name_key(name))][:1]

    def varied(name: str) -> bool:  # unlike a column of sources or categories
        texts = list(filter(None, map(prose, cells[name])))
        return 2 * len(set(texts)) > len(texts)

    title, body = called(_TITLE), called(_BODY)
    if not any(size[name] for name in body):
        long = [name for name in ranked if title and size[name] >= 50 and name not in title]
        body = (called(_SUMMARY) + long + body)[:1]
    if any(size[name] for name in title + body) or not any(size.values()):
        return title + body
    worded = [name for name in ranked if size[name] >= (6 if varied(name) else 12)]
    return (worded or ranked[:1])[1::-1]  # the shorter of two is the title


def suggest_label(names: Sequence[str], rows: Sequence[Row], text: Sequence[str]) -> str | None:
    """By its name, or else the one column that repeats a few values. Never a model's own answer."""
    others = [name for name in names if name not in text and not _OURS.fullmatch(name_key(name))]
    for pattern in _LABELS:
        if named := [name for name in others if re.fullmatch(pattern, name_key(name))]:
            return named[-1]  # of two exports' final labels, the later

    def repeats(name: str) -> bool:
        at = names.index(name)
        return 2 <= len({as_text(row[at]) for row in rows}) <= len(rows) / 2

    likely = others if len(others) == 1 else list(filter(repeats, others))
    return likely[0] if len(likely) == 1 else None


def suggest_date(names: Sequence[str], rows: Sequence[Row]) -> str | None:
    for index, name in enumerate(names):
        cells = [row[index] for row in rows if prose(row[index])]
        # Eight digits may as well be an id, unless the column's name says otherwise.
        trusted = _DATE_NAME.search(name_key(name))
        days = [cell for cell in cells if as_day(cell) and (trusted or not prose(cell).isdigit())]
        if 2 * len(days) > len(cells) and all(_chinese(cell) < 8 for cell in days):
            return name
    return None

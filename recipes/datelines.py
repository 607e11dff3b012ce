"""Datelines name the publisher and its desk, which would give a row's label away."""

import random

import regex

from recipes.corpora import Row

# "中新网北京1月2日电", "〔記者…報導〕", "新浪体育讯"
DATELINE = regex.compile(
    r"(?m)^[（(〔【][^\n）)〕】]{2,30}[）)〕】]|^[^\n，。]{2,18}(?:日电|日讯|[讯訊](?=[\s（(]))|^新浪\w\w讯"
)
SWAPPED = 0.4  # the share of bodies that get a dateline


def swap_datelines(rows: list[Row], draw: random.Random) -> list[Row]:
    """Take each body's dateline away, and give some bodies that of any row."""
    parts = [row.text.partition("\n") for row in rows]
    found = [match.group() for *_, body in parts if (match := DATELINE.match(body))]
    swapped = []
    for row, (title, newline, body) in zip(rows, parts, strict=True):
        other = draw.choice(found) if body and found and draw.random() < SWAPPED else ""
        swapped.append(Row(title + newline + other + DATELINE.sub("", body), row.label))
    return swapped

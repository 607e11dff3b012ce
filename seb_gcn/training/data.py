"""Check a user's labelled rows before any training, and split off dev rows."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from seb_gcn.errors import Message, SebGcnError
from seb_gcn.screening import refusal
from seb_gcn.tables.labelled import Labelled
from seb_gcn.text.normalise import normalise

DEV_SHARE = 0.1
MOST_DEV_ROWS = 2000


@dataclass(frozen=True)
class Data:
    train: list[Labelled]
    dev: list[Labelled]
    findings: list[Message] = field(default_factory=list, compare=False)
    unlabelled: list[str] = field(default_factory=list)  # for the transductive setting

    @cached_property
    def labels(self) -> list[str]:
        return sorted(self.counts, key=lambda label: (label.isdecimal() and len(label), label))

    @cached_property
    def counts(self) -> dict[str, int]:
        """Training rows by label, commonest first."""
        return dict(Counter(row.label for row in self.train).most_common())


def prepare(
    rows: Sequence[Labelled],
    dev: Sequence[Labelled] | None = None,
    seed: int = 0,
    max_rows: int | None = None,
    test: Sequence[Labelled] | None = None,
) -> Data:
    """Leave out what cannot be learned from or would flatter the dev score, and say what it was."""
    usable = _usable(rows)
    # A text counts once for each label that it has, however it is spaced or in whichever script.
    distinct = {(_key(row.text), row.label): row for row in usable}
    labels_of = Counter(key for key, _ in distinct)
    in_test = {_key(row.text) for row in test or ()}
    given = None if dev is None else [r for r in _usable(dev) if _key(r.text) not in in_test]
    taken_out = in_test | {_key(row.text) for row in given or ()}
    kept = [row for (key, _), row in distinct.items() if key not in taken_out]
    _check_classes(kept, given)

    draw = random.Random(seed)
    if given is None:
        torn = {row for (key, _), row in distinct.items() if labels_of[key] > 1}
        share = min(DEV_SHARE, MOST_DEV_ROWS / len(kept))
        held = _stratified([row for row in kept if row not in torn], share, draw, spare=1)
        if not held:
            raise SebGcnError(
                "Too few texts have just one label to set any aside for checking. Add more rows.",
                "标签不冲突的文本太少，无法划出验证集。请增加数据。",
            )
        taken = set(held)
        train = [row for row in kept if row not in taken]
    else:
        train, held = kept, given
    if max_rows and max_rows < len(train):
        train = _stratified(train, max_rows / len(train), draw, spare=0)

    counted = [
        (
            len(rows) - len(usable),
            "Rows with no label or no usable text, left out",
            "没有标签或没有可用文本的行（已略去）",
        ),
        (len(usable) - len(distinct), "Duplicates, left out", "重复的行（已略去）"),
        (
            sum(count > 1 for count in labels_of.values()),
            "Texts with conflicting labels, kept under each",
            "标签互相冲突的文本（各标签均保留）",
        ),
    ]
    if given is not None or test:
        en, zh = ("dev or test set", "验证集或测试集") if test else ("dev file", "验证文件")
        shared = f"Rows shared with the {en}, left out of training", f"与{zh}重合的行（不参与训练）"
        counted.append((len(distinct) - len(kept), *shared))
    return Data(train, held, [Message(f"{en}: {n:,}", f"{zh}：{n:,}") for n, en, zh in counted])


def _usable(rows: Iterable[Labelled]) -> list[Labelled]:
    return [row for row in rows if row.label and not refusal(row.text)]


def _key(text: str) -> str:
    return "".join(normalise(text)[0].split())


def _stratified(
    rows: list[Labelled], share: float, draw: random.Random, spare: int
) -> list[Labelled]:
    """A share of each class, and at least one row of it if that leaves `spare` rows."""
    classes = defaultdict(list)
    for row in rows:
        classes[row.label].append(row)
    return [
        row
        for group in classes.values()
        for row in draw.sample(group, min(len(group) - spare, max(1, round(share * len(group)))))
    ]


def _check_classes(rows: list[Labelled], dev: list[Labelled] | None) -> None:
    counts = Counter(row.label for row in rows)
    if len(counts) < 2:
        found = listed(counts) or "-"
        raise SebGcnError(
            f"Training needs at least two classes, and found {len(counts)} ({found}). Add rows of "
            "another class, or check the columns, and that no dev or test file is the same file.",
            f"训练至少需要两个类别，目前只有 {len(counts)} 个（{found}）。"
            "请加入其他类别的数据，或检查所选的列，以及验证或测试文件是否与训练文件相同。",
        )
    if lone := listed(label for label, count in counts.items() if count == 1):
        raise SebGcnError(
            f"These classes have only one distinct row: {lone}. Add rows for them, merge them "
            "into another class or remove them. Or is this the wrong label column?",
            f"以下类别只有一条不重复的数据：{lone}。请补充数据、并入其他类别或删除；也请确认标签列是否选对。",
        )
    if dev == []:
        raise SebGcnError("The dev file has no labelled text.", "验证文件中没有带标签的文本。")
    if strange := listed({row.label for row in dev or ()} - counts.keys()):
        raise SebGcnError(
            f"The dev file has labels that no training row has: {strange}. "
            "Add training rows for them, or remove them from it.",
            f"验证文件中的这些标签在训练数据里没有：{strange}。请补充训练数据，或从验证文件中删除。",
        )


def listed(labels: Iterable[str], most: int = 10) -> str:
    names = sorted(label[:30] for label in labels)
    return ", ".join(names[:most]) + (f"… (+{len(names) - most:,})" if len(names) > most else "")

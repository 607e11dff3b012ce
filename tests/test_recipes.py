import random
from collections import Counter

import pytest
import torch

from recipes.corpora import Row
from recipes.datelines import swap_datelines
from recipes.distilling import distil
from seb_gcn.text.document import read_document
from tests import toy

DATELINES = {"体育": "〔體育頻道／綜合報導〕", "财经": "中新网北京1月2日电"}


@pytest.mark.parametrize("seed", range(3))
def test_a_swapped_dateline_says_nothing_of_the_label(seed):
    plain = toy.headlines(2000, seed)
    rows = [Row(f"标题\n{DATELINES[label]}{body}", label) for body, label in plain]
    seen = Counter()
    for row, (body, label) in zip(swap_datelines(rows, random.Random(seed)), plain, strict=True):
        assert row.label == label
        seen[label, row.text.removeprefix("标题\n").removesuffix(body)] += 1
    assert {dateline for _, dateline in seen} == {"", *DATELINES.values()}
    own = sum(seen[pair] for pair in DATELINES.items())
    dated = sum(count for (_, dateline), count in seen.items() if dateline)
    assert own / dated == pytest.approx(0.5, abs=0.07)


def test_a_headline_gets_no_dateline_and_keeps_its_brackets():
    headline = Row("【独家】球队夺冠", "体育")
    rows = [Row(f"标题\n{DATELINES['财经']}正文", "财经"), *[headline] * 20]
    assert swap_datelines(rows, random.Random(0))[1:] == [headline] * 20


def test_distilling_brings_the_student_nearer_its_teacher(tmp_path):
    teacher, student = toy.encoder().eval(), toy.encoder().eval()
    torch.nn.init.normal_(student.embeddings, std=0.005)  # its characters are faint beside places
    sentences = [read_document(text, 100).sentences[0].words for text, _ in toy.headlines(300)]
    seen, unseen = sentences[:200], sentences[200:]

    @torch.no_grad()
    def unexplained():
        ours, theirs = student(unseen), teacher(unseen)
        return (ours @ ours.pinverse(rcond=1e-3) @ theirs - theirs).square().mean()

    before = unexplained()
    distil(student, teacher, seen, 30, tmp_path)
    assert unexplained() < before / 2

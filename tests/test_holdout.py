import json
import lzma

import pytest

from recipes.corpora import Corpora
from recipes.holdout import HeldOut
from recipes.teacher import SHARES, sample_sentences

BODY = "当地气象台今天上午发布了今年首个暴雨预警，提醒市民减少外出。"


@pytest.mark.parametrize(
    "copy",
    [
        "南方迎来GDP新高",
        "南方迎來ＧＤＰ新高！",
        "南方 迎来gdp新高(组图)",
        "南方迎来GDP新高\n另一篇正文。",
        f"换了一个标题\n{BODY}",
        BODY,
    ],
)
def test_copies_are_caught(copy):
    assert copy in HeldOut([f"南方迎来GDP新高\n{BODY}"])


def test_other_stories_are_kept():
    held_out = HeldOut([f"南方迎来GDP新高\n{BODY}", f"快讯\n{BODY}"])
    assert "北方迎来GDP新高" not in held_out
    assert "快讯\n这是完全不同的一件事情。" not in held_out


@pytest.fixture
def corpora(tmp_path):
    def write(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(lzma.compress(content.encode()))

    def rows(*texts):
        return "".join(json.dumps({"text": text, "label": "x"}) + "\n" for text in texts)

    def trees(*texts):
        return "".join(f"1\t{text}\t_\t_\tn\t_\t0\tHED\t_\t_\n\n" for text in texts)

    for name in SHARES:
        copies = ["测试集的标题\n正文", "开发集的标题！", "树库测试句子"]
        write(f"{name}/train.jsonl.xz", rows("只在训练集里的标题", *copies))
    write("other/test.jsonl.xz", rows("测试集的标题"))
    write("other/dev.jsonl.xz", rows("开发集的标题"))
    write("sliced/test.jsonl.xz", rows("别的测试标题"))
    write("sliced/train.jsonl.xz", rows(*(f"第{number}条训练标题" for number in range(200))))
    write("treebanks/dep-test.conll.xz", trees("树库测试句子"))
    write("treebanks/dep-train.conll.xz", trees("树库训练句子", "测试集的标题", "树库测试句子"))
    return Corpora(tmp_path)


def test_every_recipes_source_of_text_is_filtered(corpora):
    assert [row.text for row in corpora.rows("toutiao", "train")] == ["只在训练集里的标题"]
    assert [tree.text for tree in corpora.trees("dep", "train")] == ["树库训练句子"]
    sentences = sample_sentences(corpora, 10_000)
    assert {"".join(words) for words in sentences} == {"只在训练集里的标题"}


def test_a_corpus_without_dev_gives_up_a_slice_of_train(corpora):
    train, dev = (set(corpora.rows("sliced", split)) for split in ("train", "dev"))
    assert dev and not dev & train
    assert len(dev | train) == 200

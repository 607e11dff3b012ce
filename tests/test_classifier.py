"""The Python API, on the bundled model. The texts are model-written."""

import json
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import given

import seb_gcn
from seb_gcn import SebGcnError, screening
from seb_gcn.catalogue import BUNDLED
from seb_gcn.model.encoder import Encoder
from seb_gcn.model.network import Network
from seb_gcn.parts import EVERYTHING, INPUTS, PARTS, every_setting
from seb_gcn.text.parser import Parser
from tests import toy
from tests.test_text import texts as any_text

HEADLINES = {
    "国足客场两球战胜对手，提前晋级世界杯": "体育",
    "央行下调存款准备金率，沪深股市全线上涨": "财经",
    "教育部公布今年高考报名人数和录取政策": "教育",
    "新款SUV上市：搭载涡轮增压发动机，售价十二万起": "汽车",
    "醫師提醒：糖尿病患者要控制飲食，定期檢查血糖": "健康",
    "女星出席新片首映礼，与导演畅谈拍戏趣事": "娱乐",
}
HARD = {
    "traditional": "臺灣半導體產業持續成長，晶片出口創新高。",
    "mixed": "BTS방탄소년단在Seoul开唱🎉👨‍👩‍👧，ｉＰｈｏｎｅ直播\r\n  人气爆棚！",
    "unpunctuated": "球队在比赛中表现出色" * 60,
    "long": "昨晚的足球比赛十分精彩，主队最终获胜。" * 1053,
    "unseen": "龘靐齉爩麤𠮷野家zxqvbn",
    "markup": "<script>alert(1)</script> **加粗** [链接](x)",
}


def test_plain_headlines_get_their_topics(news):
    assert len(news.labels) == 17
    assert news.predict(HEADLINES) == list(HEADLINES.values())


@pytest.mark.parametrize(
    "dateline",
    [
        "〔娛樂頻道／綜合報導〕",
        "〔財經頻道／綜合報導〕",
        "（中央社巴黎2日綜合外電報導）",
        "新浪体育讯 ",
    ],
)
def test_a_dateline_from_another_desk_does_not_decide(news, dateline):
    reports = {
        "夜市攤商深夜起爭執\n{}兩名男子互毆，警方到場後將人帶回偵辦。": "社会",
        "天冷別輕忽\n{}醫師提醒，長者早起應注意保暖，並按時服藥。": "健康",
        "預算案今再協商\n{}朝野立委仍無共識，院長宣布下週繼續處理。": "时政",
    }
    assert news.predict(text.format(dateline) for text in reports) == list(reports.values())


def test_alone_in_a_batch_and_explained_agree(news):
    texts = [*HEADLINES, *HARD.values()]
    together = news.predict_proba(texts)
    assert together.sum(1) == pytest.approx(1)
    assert np.array_equal(together, news.predict_proba(texts))
    alone = [list(news.explain(text).probabilities.values()) for text in texts]
    assert together == pytest.approx(np.array(alone), abs=0.05)  # bf16 may flip a near-tied arc


def test_traditional_and_simplified_are_one_text(news):
    first, second = news.predict_proba(["醫師提醒：注意飲食", "医师提醒:注意饮食"])
    assert first == pytest.approx(second, abs=1e-4)


@pytest.mark.parametrize("text", HARD.values(), ids=HARD)
def test_hard_texts_are_explained_on_the_right_characters(news, text):
    answer = news.explain(text)
    assert sum(sentence.attention for sentence in answer.sentences) == pytest.approx(1)
    spans = list(answer.unread)
    for sentence in answer.sentences:
        numbers = list(range(1, len(sentence.words) + 1))
        assert sum(word.attention for word in sentence.words) == pytest.approx(1)
        assert all(text[word.start : word.end] == word.text for word in sentence.words)
        assert [word for word, _, _ in sentence.syntax] == numbers
        assert [head for _, head, _ in sentence.syntax].count(0) == 1
        assert sorted({word for word, _, _ in sentence.semantics}) == numbers
        spans += [(word.start, word.end) for word in sentence.words]
    assert "".join(text[a:b] for a, b in sorted(spans)) == "".join(text.split())


@given(any_text)
def test_any_text_is_answered_or_refused_plainly(tiny, text):
    if screening.refusal(text):
        with pytest.raises(SebGcnError, match="no text"):
            tiny.explain(text)
    else:
        assert sum(tiny.explain(text).probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("texts", "error", "message"),
    [
        (["新闻", " \n\u200b"], SebGcnError, r"texts\[1\]: There is no text"),
        (["字" * 200_001], SebGcnError, "200,000"),
        ("一条新闻", TypeError, "list of texts"),
        ([float("nan")], TypeError, "not float"),
    ],
)
def test_bad_input_is_named(tiny, texts, error, message):
    with pytest.raises(error, match=message):
        tiny.predict(texts)


def test_no_texts_give_no_rows(tiny):
    assert tiny.predict_proba([]).shape == (0, 2)


@pytest.mark.parametrize(
    "text", ["asdf", "1", "！？。……", "https://example.com/新闻", "Stocks rose on Monday.", "新闻"]
)
def test_what_is_not_chinese_news_is_flagged(news, text):
    assert news.explain(text).doubt in (screening.NOT_CHINESE, screening.TOO_SHORT)


@pytest.mark.parametrize("part", PARTS)
def test_every_part_moves_the_answer(news, part):
    text = ["电动车电池厂商股价大涨。新工厂将落户沿海小城。"]
    assert np.abs(news.predict_proba(text) - news.predict_proba(text, [part])).max() > 1e-5


def test_a_part_that_is_off_is_not_computed(tiny, monkeypatch):
    monkeypatch.setattr(Parser, "forward", None)
    monkeypatch.setattr(Encoder, "forward", None)
    monkeypatch.setattr(torch.nn.GRU, "forward", None)
    assert tiny.predict([toy.SPORT], ["syntax", "semantics", "encoder", "bigru"]) == ["体育"]


def test_impossible_settings_are_refused(tiny):
    with pytest.raises(SebGcnError, match="Every input is off"):
        tiny.predict([toy.SPORT], INPUTS)
    with pytest.raises(SebGcnError, match="no part named 'gru'"):
        tiny.predict([toy.SPORT], ["gru"])


def test_every_setting_has_a_measured_accuracy(news):
    assert all(0.5 < news.accuracy(EVERYTHING - on) < 1 for on in every_setting())


def test_a_word_has_neighbours_in_three_graphs(news):
    assert [bool(near) for near in news.neighbours("銀行").values()] == [True] * 3


def test_out_of_memory_shrinks_the_batch(tiny_folder, monkeypatch):
    model, forward, room = seb_gcn.load(tiny_folder, device="cpu"), Network.forward, 3

    def cramped(self, documents, on):
        if len(documents) > room:
            raise torch.OutOfMemoryError
        return forward(self, documents, on)

    monkeypatch.setattr(Network, "forward", cramped)
    monkeypatch.setattr(model, "device", torch.device("meta"))  # batches as on a GPU
    texts, labels = zip(*toy.headlines(20), strict=True)
    assert model.predict(texts) == list(labels)
    room = 0
    with pytest.raises(SebGcnError, match="--device cpu"):
        model.predict(texts)


@pytest.mark.parametrize("cores", [1, 2, 5])
def test_texts_spread_over_cores_come_back_in_order(tiny, cores, request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(cores)
    texts = [text for text, _ in toy.headlines(900)]
    alone = np.concatenate([tiny.predict_proba(texts[at : at + 30]) for at in range(0, 900, 30)])
    assert tiny.predict_proba(texts) == pytest.approx(alone, abs=0.02)
    with ThreadPoolExecutor() as later:  # the caller's setting is left as it was
        assert later.submit(torch.get_num_threads).result() == cores


def test_bf16_gives_the_same_labels(news, monkeypatch):
    monkeypatch.setattr("seb_gcn.devices.fast_dtype", lambda device: torch.bfloat16)
    assert news.predict(HEADLINES) == list(HEADLINES.values())


def test_loading_and_classifying_need_no_network(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", None)
    monkeypatch.setattr(socket, "getaddrinfo", None)
    assert seb_gcn.load().predict([toy.SPORT]) == ["体育"]


def test_the_bundled_weights_fit_their_budget():
    assert 0 < sum(path.stat().st_size for path in BUNDLED.rglob("*")) < 56_000_000


@pytest.mark.parametrize(
    "name", ["model.safetensors", "graphs.safetensors", "model.json", "vocab.txt"]
)
def test_a_damaged_model_is_named(tiny_folder, tmp_path, name):
    folder = shutil.copytree(tiny_folder, tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:20])
    with pytest.raises(SebGcnError, match="damaged"):
        seb_gcn.load(folder)


def test_a_newer_model_an_unknown_name_and_an_absent_device_are_named(tmp_path):
    (tmp_path / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(SebGcnError, match="newer version"):
        seb_gcn.load(tmp_path)
    with pytest.raises(SebGcnError, match="bundled model"):
        seb_gcn.load("nws")
    with pytest.raises(SebGcnError, match="no device"):
        seb_gcn.load(device="cuda:99")

import random
import unicodedata
from itertools import pairwise

import jieba
import torch
from hypothesis import given
from hypothesis import strategies as st

from seb_gcn.text.batches import read_batches
from seb_gcn.text.document import read_document
from seb_gcn.text.normalise import normalise
from seb_gcn.text.sentences import MAX_SENTENCE, has_text, split_sentences
from seb_gcn.text.tokens import by_length
from tests import toy

AWKWARD = "新闻臺灣乾燥。！？，」 \n\r\t\u3000\u200b\u200d\ufeff\ufe0f\x00\ud800ＡİßΣ…㎏é한👩🇨a1.%"
texts = st.text(st.sampled_from(AWKWARD) | st.characters(), max_size=300)


def words_of(text):
    return [word for sentence in read_document(text, 1000).sentences for word in sentence.words]


def test_width_case_and_script_are_folded():
    assert normalise("ＧＤＰ成長３％，「臺灣」")[0] == "gdp成长3%,“台湾”"


def test_every_character_folds_to_one():
    folded, offsets = normalise(" ".join(map(chr, range(0x30000))))
    assert len(folded) == len(offsets) - 1


def test_invisible_characters_do_not_split_words():
    assert words_of("\ufeff人工\u200b智能") == words_of("人工智能") == ["人工智能"]


def test_words_are_stock_jiebas():
    stock = jieba.Tokenizer()
    stock.FREQ, stock.total = stock.gen_pfdict(stock.get_dict_file())
    stock.initialized = True
    draw, entries = random.Random(0), list(stock.FREQ)
    for _ in range(300):
        text = normalise("".join(draw.sample(entries, 8)))[0]
        if all(char.isascii() or char >= "一" for char in text):
            assert words_of(text) == list(stock.cut(text))


def test_foreign_words_and_emoji_stay_whole():
    text = "café在서울开业👨‍👩‍👧"
    (sentence,) = read_document(text, 100).sentences
    assert [text[a:b] for a, b in sentence.spans] == ["café", "在", "서울", "开业", "👨‍👩‍👧"]


def test_sentences_keep_closing_quotes_and_decimals():
    text = "标题\r\n他说：“涨了3.5倍！”真的吗？是。"
    found = [text[a:b] for a, b in split_sentences(text)]
    assert found == ["标题", "他说：“涨了3.5倍！”", "真的吗？", "是。"]


def test_a_long_sentence_is_cut_at_a_pause():
    assert split_sentences("甲" * 60 + "，" + "乙" * 60) == [(0, 61), (61, 121)]


@given(texts)
def test_words_point_at_their_characters_and_miss_none(text):
    sentences = read_document(text, 1000).sentences
    assert bool(sentences) == has_text(text)
    assert all(0 < len("".join(each.words)) <= MAX_SENTENCE for each in sentences)
    spans = [span for each in sentences for span in each.spans]
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    for word, (start, end) in zip(words_of(text), spans, strict=True):
        assert len(normalise(text[start:end])[0]) == len(word)
        assert not text[start].isspace()
    covered = {at for start, end in spans for at in range(start, end)}
    letters = {at for at, char in enumerate(text) if unicodedata.category(char)[0] in "LNPS"}
    assert letters <= covered


def test_a_long_article_is_read_from_its_opening_to_near_its_end():
    text = "".join(f"这是第{number:04}句话。" for number in range(2000))
    document = read_document(text, 400)
    read = [(each.spans[0][0], each.spans[-1][1]) for each in document.sentences]
    assert read[0][0] == 0
    assert 380 <= sum(end - start for start, end in read) <= 420
    assert {start * 5 // len(text) for start, _ in read} == {0, 1, 2, 3, 4}
    assert "".join(text[a:b] for a, b in sorted(read + document.unread)) == text


def test_tokens_line_up_with_words():
    tokenizer = toy.encoder().tokenizer
    tokens = tokenizer.pack([["足球", "\u0301", "nba"], ["冠军"]], torch.device("cpu"))
    assert [[tokenizer.vocabulary[n] for n in row] for row in tokens.ids] == [
        ["[CLS]", "足", "球", "[UNK]", "n", "##b", "##a", "[SEP]"],
        ["[CLS]", "冠", "军", "[SEP]", *["[PAD]"] * 4],
    ]
    assert tokens.starts.tolist() == [[0, 2, 3], [0, 0, 0]]
    assert tokens.sizes.tolist() == [2, 1, 3, 2]


@given(st.lists(st.integers(1, 98), max_size=200))
def test_batches_hold_everything_once_and_fit(lengths):
    batches = list(by_length(lengths, 256))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert all(len(batch) * max(lengths[index] for index in batch) <= 256 for batch in batches)


def test_worker_processes_read_the_same_documents_in_order():
    headlines = [text for text, _ in toy.headlines(200)]
    alone = list(read_batches(headlines, 100, 300))
    assert len(alone) > 5
    assert list(read_batches(headlines, 100, 300, workers=2)) == alone

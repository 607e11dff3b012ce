import json
from types import SimpleNamespace

import pytest
import torch
from ltp.nerual import LTP

from seb_gcn.catalogue import BUNDLED
from seb_gcn.text.document import read_document
from seb_gcn.text.parser import Parser
from tests import toy

TEXT = (
    "他叫汤姆去拿外衣。好！央行宣布下调存款准备金率，释放长期资金约一万亿元，以支持实体经济发展。"
)


def parses(parser, text=TEXT):
    sentences = read_document(text, 1000).sentences
    parser.parse(sentences)
    return [
        {
            part: [(word, head, parser.relations[part][n]) for word, head, n in arcs.tolist()]
            for part, arcs in each.arcs.items()
        }
        for each in sentences
    ]


def test_our_batched_call_gives_what_ltps_own_pipeline_gives(monkeypatch):
    monkeypatch.setattr("seb_gcn.devices.fast_dtype", lambda device: torch.float32)
    parser = Parser.load(BUNDLED / "parser")

    class Encoded(dict):
        def __init__(self, batch, **options):
            tokens = parser.tokenizer.pack(batch, torch.device("cpu"))
            super().__init__(input_ids=tokens.ids, attention_mask=tokens.mask.long())
            owners = [index for index, size in enumerate(tokens.sizes) for _ in range(size)]
            self.encodings = [SimpleNamespace(words=[None, *owners, None])]

    stock = LTP(config=parser.config, tokenizer=SimpleNamespace(batch_encode_plus=Encoded))
    stock.load_state_dict(parser.module.state_dict())
    for sentence, ours in zip(read_document(TEXT, 1000).sentences, parses(parser), strict=True):
        theirs = stock.pipeline(sentence.words, tasks=["dep", "sdpg"])
        numbers = range(1, len(sentence.words) + 1)
        assert ours["syntax"] == list(zip(numbers, *theirs.dep.values(), strict=True))
        assert ours["semantics"] == theirs.sdpg


def test_the_bundled_parser_finds_subject_verb_and_object():
    (parse,) = parses(Parser.load(BUNDLED / "parser"), "我们喜欢音乐。")
    assert parse["syntax"] == [(1, 2, "SBV"), (2, 0, "HED"), (3, 2, "VOB"), (4, 2, "WP")]
    assert (2, 0, "Root") in parse["semantics"]


def test_a_checkpoint_in_the_official_layout_loads_strictly(tmp_path):
    parser = toy.parser()
    parser.save(tmp_path)
    (tmp_path / "model.safetensors").unlink()
    stale = {"backbone.embeddings.position_ids": torch.arange(128)}
    torch.save(parser.module.state_dict() | stale, tmp_path / "pytorch_model.bin")
    assert parses(Parser.load(tmp_path)) == parses(parser)
    torch.save({}, tmp_path / "pytorch_model.bin")
    with pytest.raises(RuntimeError, match="Missing key"):
        Parser.load(tmp_path)


@pytest.mark.parametrize(
    "setting",
    [
        {"_ltp_target_": "builtins.print"},
        {"_ltp_target_": "ltp_core.models.ltp_model.torch.ones"},
        {"attn_implementation": "someone/kernel"},
    ],
)
def test_a_config_cannot_name_code_to_run(tmp_path, setting):
    (tmp_path / "config.json").write_text(json.dumps({"model": {"backbone": setting}}))
    with pytest.raises(ValueError, match="run code"):
        Parser.load(tmp_path)


def test_many_sentences_are_parsed_in_pieces_to_the_same_arcs(monkeypatch):
    monkeypatch.setattr("seb_gcn.devices.fast_dtype", lambda device: torch.float32)
    parser, done = toy.parser(), []
    together, apart = (
        [read_document(text, 100).sentences[0] for text, _ in toy.headlines(7)] for _ in range(2)
    )
    parser.parse(together)
    monkeypatch.setattr("seb_gcn.text.parser.batch_characters", lambda device: 3 * 16)
    parser.parse(apart, report=lambda *progress: done.append(progress))
    assert done == [(0, 7), (3, 7), (6, 7)]
    for one, other in zip(together, apart, strict=True):
        assert all(one.arcs[part].tolist() == other.arcs[part].tolist() for part in one.arcs)

"""Train the compact parser, in LTP's format.

The treebanks are small and mostly not news. So a large parser learns from them first, and parses
news sentences as jieba cuts them; the compact parser then learns from both.
"""

import json
import logging
import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from recipes.command import cached, recipe_arguments
from recipes.corpora import Corpora
from recipes.teacher import load_teacher, sample_sentences
from recipes.treebanks import gold_sentences, scores
from seb_gcn.devices import choose_device
from seb_gcn.model.encoder import Encoder
from seb_gcn.text.document import Sentence
from seb_gcn.text.parser import TASKS, Parser
from seb_gcn.text.tokens import by_length
from seb_gcn.training.loop import run_steps
from seb_gcn.training.optimiser import Optimiser
from seb_gcn.weights import write_json

FROZEN_LAYERS = 3  # of the teacher
ROUNDS = ((1_000_000, 5), (2_000_000, 4))  # characters of news that it parses, and epochs
log = logging.getLogger(__name__)


def new_parser(encoder: Encoder, relations: dict[str, list[str]], width: int = 128) -> Parser:
    """Put LTP's two biaffine heads on a copy of the encoder. LTP's own `width` is 500."""

    def ltp(target: str, **settings: object) -> dict[str, Any]:
        return {"_ltp_target_": f"ltp_core.models.{target}", **settings}

    heads = {
        task: ltp(
            "components.graph.BiaffineClassifier",
            input_size=encoder.width,
            num_labels=len(relations[task]),
            arc_hidden_size=width,
            rel_hidden_size=width * 5 // 16,
            dropout=0.15,
        )
        for task in TASKS.values()
    }
    model = ltp(
        "ltp_model.LTPModule",
        backbone=ltp("utils.load_transformers", config=encoder.config),
        processor={task: ltp("processor.WordsWithHead", dropout=0.15) for task in heads},
        heads=heads,
    )
    vocabs = {task: relations[task] for task in heads}
    parser = Parser({"nerual": True, "model": model, "vocabs": vocabs}, encoder.tokenizer)
    parser.module.backbone.load_state_dict(encoder.transformer.state_dict(), strict=False)
    return parser


def parse_loss(
    parser: Parser, part: str, states: torch.Tensor, real: torch.Tensor, batch: Sequence[Sentence]
) -> torch.Tensor:
    rows = [np.insert(each.arcs[part], 0, index, axis=1) for index, each in enumerate(batch)]
    gold = torch.from_numpy(np.concatenate(rows)).long().to(states.device)
    arcs = parser.score_arcs(part, states, real)
    loss = cross_entropy(arcs[gold[:, 0], gold[:, 1]], gold[:, 2])
    loss += cross_entropy(parser.score_relations(part, states, gold[:, :3]), gold[:, 3])
    if part == "semantics":  # a graph takes every arc scored above 0, so 0 must mean even odds
        wanted = torch.zeros_like(arcs)
        wanted[gold[:, 0], gold[:, 1], gold[:, 2]] = 1
        possible = arcs.isfinite()
        each = binary_cross_entropy_with_logits(arcs[possible], wanted[possible], reduction="sum")
        loss += 0.3 * each / len(gold)
    return loss


def train(
    parser: Parser,
    pools: list[list[Sentence]],
    *,
    epochs: int,
    batch_tokens: int,
    backbone_rate: float,
    hidden: float,
    checkpoint: Path,
) -> None:
    """The sentences of one pool have the same parses, and a batch comes from one pool."""
    device = next(parser.parameters()).device
    shuffler = random.Random(0)
    steps: list[list[Sentence]] = []
    for _ in range(epochs):
        batches = []
        for pool in pools:
            shuffled = shuffler.sample(pool, len(pool))
            lengths = [parser.tokenizer.length(sentence.words) for sentence in shuffled]
            batches += [[shuffled[i] for i in group] for group in by_length(lengths, batch_tokens)]
        steps += shuffler.sample(batches, len(batches))

    def loss_of(batch: Sequence[Sentence]) -> torch.Tensor:
        tokens = parser.tokenizer.pack([sentence.words for sentence in batch], device)
        every, chosen, real = parser(tokens.hiding(hidden, parser.tokenizer.masked))
        states = every[chosen]
        return torch.stack(
            [parse_loss(parser, p, states, real, batch) for p in batch[0].arcs]
        ).sum()

    groups = [
        (parser.module.backbone.parameters(), backbone_rate),
        (parser.module.task_heads.parameters(), 2e-3),
    ]
    run_steps(parser, Optimiser(groups, device), steps, loss_of, checkpoint)


def train_teacher(teacher: Parser, gold: list[list[Sentence]], cache: Path) -> None:
    backbone = teacher.module.backbone
    for frozen in (backbone.embeddings, backbone.encoder.layer[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    train(
        teacher,
        gold,
        epochs=2,
        batch_tokens=512,
        backbone_rate=2e-4,
        hidden=0.03,
        checkpoint=cache / "teacher.pt",
    )


def taught(teacher: Parser, sample: list[list[str]], earlier: list[Sentence]) -> list[Sentence]:
    """The sampled sentences with the teacher's parses, of which `earlier` has some."""
    known = {tuple(sentence.words): sentence for sentence in earlier}
    sentences = [known.get(tuple(words)) or Sentence(words, []) for words in sample]
    teacher.parse(sentences)
    return sentences


def main() -> None:
    arguments = recipe_arguments(__doc__)
    arguments.add_argument("--layers", type=int, default=3, help="of the encoder's, lowest first")
    options = arguments.parse_args()
    device, corpora = choose_device(options.device), Corpora(options.data)
    cache, folder = options.cache / "parser", options.output / "parser"
    cache.mkdir(parents=True, exist_ok=True)
    relations = json.loads((options.data / "treebanks" / "ltp-labels.json").read_bytes())

    torch.manual_seed(0)
    teacher = new_parser(load_teacher(), relations, width=320).to(device)
    gold = [gold_sentences(corpora, teacher, part, "train") for part in TASKS]
    train_teacher(teacher, gold, cache)

    torch.manual_seed(0)
    encoder = Encoder.load(options.output / "encoder")
    encoder.config["num_hidden_layers"] = options.layers
    parser = new_parser(encoder, relations).to(device)
    news: list[Sentence] = []
    for characters, epochs in ROUNDS:
        sample = sample_sentences(corpora, characters)
        news = cached(cache / f"parsed-{characters}.pickle", partial(taught, teacher, sample, news))
        train(
            parser,
            [*gold, news],
            epochs=epochs,
            batch_tokens=1024,
            backbone_rate=1e-3,
            hidden=0.04,
            checkpoint=cache / f"student-{characters}.pt",
        )
    parser.save(folder)
    metrics = scores(corpora, Parser.load(folder).to(device))
    taught_by = cached(cache / "teacher.pickle", lambda: scores(corpora, teacher))
    write_json({**metrics, "teacher": taught_by}, folder / "metrics.json")
    log.info("%s", metrics)


if __name__ == "__main__":
    main()

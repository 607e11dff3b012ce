"""Train the compact parser, in LTP's format, on treebanks. It starts from the compact encoder."""

import json
import logging
import random
from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from recipes.command import recipe_arguments
from recipes.corpora import Corpora, Tree
from seb_gcn.devices import choose_device
from seb_gcn.model.encoder import Encoder
from seb_gcn.text.document import Sentence
from seb_gcn.text.normalise import normalise
from seb_gcn.text.parser import TASKS, Parser
from seb_gcn.text.tokens import by_length
from seb_gcn.training.loop import run_steps
from seb_gcn.training.optimiser import Optimiser
from seb_gcn.weights import write_json

Example = tuple[str, Tree]  # the part, and a tree for it
log = logging.getLogger(__name__)


def new_parser(encoder: Encoder, relations: dict[str, list[str]]) -> Parser:
    """Put LTP's two biaffine heads, made narrow, on a copy of the encoder."""

    def ltp(target: str, **settings: object) -> dict[str, Any]:
        return {"_ltp_target_": f"ltp_core.models.{target}", **settings}

    heads = {
        task: ltp(
            "components.graph.BiaffineClassifier",
            input_size=encoder.width,
            num_labels=len(relations[task]),
            arc_hidden_size=128,
            rel_hidden_size=40,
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


def read_trees(corpora: Corpora, part: str, split: str) -> list[Tree]:
    trees = corpora.trees(TASKS[part], split)
    return [Tree([normalise(word)[0] for word in t.words], t.tags, t.arcs) for t in trees]


def score(parser: Parser, part: str, trees: list[Tree]) -> dict[str, float]:
    """F1 of arcs, punctuation included. On trees that is the usual attachment score."""
    sentences = [Sentence(tree.words, []) for tree in trees]
    parser.parse(sentences, [part])
    names = parser.relations[part]
    gold = {(index, *arc) for index, tree in enumerate(trees) for arc in tree.arcs}
    found = {
        (index, dependent, head, names[relation])
        for index, sentence in enumerate(sentences)
        for dependent, head, relation in sentence.arcs[part].tolist()
    }
    heads = {arc[:3] for arc in gold} & {arc[:3] for arc in found}
    mean = (len(gold) + len(found)) / 2
    return {
        "unlabelled": round(len(heads) / mean, 4),
        "labelled": round(len(gold & found) / mean, 4),
    }


def parse_loss(
    parser: Parser, part: str, states: torch.Tensor, real: torch.Tensor, trees: list[Tree]
) -> torch.Tensor:
    number = {name: index for index, name in enumerate(parser.relations[part])}
    rows = [(i, d, h, number[r]) for i, tree in enumerate(trees) for d, h, r in tree.arcs]
    gold = torch.tensor(rows, device=states.device)
    scores = parser.score_arcs(part, states, real)
    loss = cross_entropy(scores[gold[:, 0], gold[:, 1]], gold[:, 2])
    loss += cross_entropy(parser.score_relations(part, states, gold[:, :3]), gold[:, 3])
    if part == "semantics":  # a graph takes every arc scored above 0, so 0 must mean even odds
        wanted = torch.zeros_like(scores)
        wanted[gold[:, 0], gold[:, 1], gold[:, 2]] = 1
        possible = scores.isfinite()
        each = binary_cross_entropy_with_logits(scores[possible], wanted[possible], reduction="sum")
        loss += 0.3 * each / len(gold)
    return loss


def plan(parser: Parser, examples: list[Example], epochs: int) -> list[list[Example]]:
    """Batches of one part and of like length, drawn afresh for each epoch."""
    shuffler = random.Random(0)
    steps: list[list[Example]] = []
    for _ in range(epochs):
        batches = []
        for part in TASKS:
            pool = [example for example in examples if example[0] == part]
            shuffler.shuffle(pool)
            lengths = [parser.tokenizer.length(tree.words) for _, tree in pool]
            batches += [[pool[index] for index in group] for group in by_length(lengths, 768)]
        steps += shuffler.sample(batches, len(batches))
    return steps


def main() -> None:
    arguments = recipe_arguments(__doc__)
    arguments.add_argument("--epochs", type=int, default=10)
    options = arguments.parse_args()
    device = choose_device(options.device)
    corpora = Corpora(options.data)
    options.cache.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)

    encoder = Encoder.load(options.output / "encoder")
    relations = json.loads((options.data / "treebanks" / "ltp-labels.json").read_bytes())
    parser = new_parser(encoder, relations).to(device)
    longest = encoder.config["max_position_embeddings"]

    def fitting(part: str, split: str) -> list[Tree]:
        trees = read_trees(corpora, part, split)
        return [tree for tree in trees if parser.tokenizer.length(tree.words) <= longest]

    examples = [(part, tree) for part in TASKS for tree in fitting(part, "train")]
    # Tagging parts of speech is a side task; each treebank has its own tags.
    known = sorted({(part, tag) for part, tree in examples for tag in tree.tags})
    tags = {tag: number for number, tag in enumerate(known)}
    tagger = torch.nn.Linear(encoder.width, len(tags)).to(device)

    def loss_of(batch: Sequence[Example]) -> torch.Tensor:
        part, trees = batch[0][0], [tree for _, tree in batch]
        tokens = parser.tokenizer.pack([tree.words for tree in trees], device)
        states, real = parser(tokens.hiding(0.1, parser.tokenizer.masked))
        wanted = torch.tensor([tags[part, tag] for t in trees for tag in t.tags], device=device)
        tagging = cross_entropy(tagger(states[:, 1:][tokens.words]), wanted)
        return parse_loss(parser, part, states, real, trees) + 0.5 * tagging

    heads = [*parser.module.task_heads.parameters(), *tagger.parameters()]
    optimiser = Optimiser([(parser.module.backbone.parameters(), 7e-4), (heads, 2e-3)], device)
    steps = plan(parser, examples, options.epochs)
    network = torch.nn.ModuleList([parser, tagger])
    run_steps(network, optimiser, steps, loss_of, options.cache / "parser.pt")

    folder = options.output / "parser"
    parser.save(folder)
    saved = Parser.load(folder).to(device)
    metrics = {
        f"{task}-{split}": score(saved, part, fitting(part, split))
        for part, task in TASKS.items()
        for split in ("dev", "test")
    }
    write_json(metrics, folder / "metrics.json")
    log.info("%s", metrics)


if __name__ == "__main__":
    main()

"""Train, calibrate, measure and save a bundled model, from the compact encoder and parser."""

import gc
import logging
import random
from argparse import Namespace
from dataclasses import dataclass, replace
from pathlib import Path

from recipes import checks
from recipes.command import recipe_arguments
from recipes.teaching import teach
from recipes.topics import Topics
from seb_gcn.classifier import Classifier
from seb_gcn.methods.listing import READING_BUDGET
from seb_gcn.model.encoder import Encoder
from seb_gcn.model.network import Network
from seb_gcn.model.saving import Model, Settings, load_model
from seb_gcn.parts import EVERYTHING
from seb_gcn.training.blend import add_lexicon, weigh_lexicon
from seb_gcn.training.examples import Example
from seb_gcn.training.fit import Training, fit, new_network
from seb_gcn.training.measure import accuracy_by_setting, calibrate, is_right, logits_of

TRAINING_BUDGET = 896  # characters of each training article that are parsed
LONG = 5  # sentences. A crop shows only a few of them, so such an article comes twice an epoch.
GENTLER = 0.4  # times the learning rates, for a network that has been trained already
BUILT_FROM = {
    "en": "Our own compact encoder, distilled from bert-base-chinese, and our own parser in LTP's "
    "format. It holds neither ERNIE's nor LTP's weights.",
    "zh": "编码器由 bert-base-chinese 蒸馏而来，句法与语义分析器是本项目按 LTP 格式训练的；"
    "不含 ERNIE 或 LTP 的官方权重。",
}
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    trained_on: tuple[str, ...]  # corpora
    scored_on: tuple[str, ...]
    training: Training
    unflagged_accuracy: float  # on dev data
    dev_rows: int  # of each corpus, to calibrate
    sample_rows: int  # of each test set, for the teacher and the sidebar's settings


def model_arguments(description: str | None) -> Namespace:
    arguments = recipe_arguments(description)
    arguments.add_argument("--epochs", type=int, default=3)
    arguments.add_argument("--start", type=Path, help="go on training this model's network")
    arguments.add_argument(
        "--teacher",
        type=int,
        nargs=2,
        metavar=("TRAINS", "SCORES"),
        help="also learn from a teacher, which trains on and then scores this many characters",
    )
    return arguments.parse_args()


def trained_network(folder: Path, topics: Topics) -> Network:
    model = load_model(folder)
    if not isinstance(model.network, Network) or model.settings.labels != topics.names:
        raise SystemExit(f"{folder} is not an SEB-GCN model of these topics.")
    return model.network


def gentler(training: Training) -> Training:
    return replace(
        training,
        encoder_rate=GENTLER * training.encoder_rate,
        memory_rate=GENTLER * training.memory_rate,
        rate=GENTLER * training.rate,
    )


def build(recipe: Recipe, topics: Topics, options: Namespace) -> Model:
    def sample(split: str, most: int) -> list[Example]:
        drawn = []
        for corpus in recipe.scored_on:
            rows = topics.rows(corpus, split)
            rows = random.Random(0).sample(rows, min(most, len(rows)))
            drawn += topics.examples(corpus, rows, READING_BUDGET)
        return drawn

    gc.set_threshold(1_000_000)  # the examples are millions of lasting objects
    device, classes = next(topics.parser.parameters()).device, len(topics.names)
    examples: list[Example] = []
    for corpus in recipe.trained_on:
        examples += topics.examples(corpus, topics.rows(corpus, "train"), TRAINING_BUDGET)
    dev, exam = sample("dev", recipe.dev_rows), sample("test", recipe.sample_rows)
    lessons, teacher = examples, None
    if options.teacher:
        lessons, teacher = teach(
            examples, dev, exam, classes, options.teacher, device, topics.cache
        )

    training = replace(recipe.training, epochs=options.epochs)
    if options.start:
        network, training = trained_network(options.start, topics), gentler(training)
    else:
        network = new_network(Encoder.load(options.output / "encoder"), examples, classes, training)
    long = [each for each in lessons if len(each.document.sentences) >= LONG]
    fit(network.to(device), lessons + long, training, topics.cache / "network.pt")
    network.half().float()  # measure the weights as they are saved
    add_lexicon(network, examples, recipe.training)
    weigh_lexicon(network, dev, EVERYTHING)

    settings = Settings(topics.names, READING_BUDGET, english=topics.english, built_from=BUILT_FROM)
    settings.bundled_parser = True
    logits = logits_of(network, dev)
    calibrate(settings, logits, dev, recipe.unflagged_accuracy)
    log.info("dev accuracy %.4f, %s", is_right(logits, dev).mean(), settings)

    model = Model(network, topics.parser, settings)
    classifier = Classifier(model, device)
    model.metrics = {
        "training_rows": len(examples),
        **checks.on_test_sets(classifier, topics, recipe.scored_on),
        "highlights": checks.highlights(classifier, [each.document.text for each in exam]),
        "teacher": teacher,
        "settings": {"split": "test", **accuracy_by_setting(network, exam)},
    }
    lexicon, network.lexicon = network.lexicon, None
    model.metrics["without_lexicon"] = checks.share(is_right(logits_of(network, exam), exam))
    network.lexicon = lexicon
    return model

"""Train, calibrate and measure the 17-topic `news` model, from the compact encoder and parser."""

import gc
import logging
import random
from typing import Any

import numpy as np

from recipes.card import write_card
from recipes.command import recipe_arguments
from recipes.corpora import TRAINING, Corpora
from recipes.topics import SCORED, Topics, mean_label_accuracy
from seb_gcn.devices import choose_device
from seb_gcn.model.encoder import Encoder
from seb_gcn.model.saving import Model, Settings, save_model
from seb_gcn.text.parser import Parser
from seb_gcn.training.fit import Example, Training, fit, new_network
from seb_gcn.training.measure import accuracy_by_setting, calibrate, is_right, logits_at
from seb_gcn.training.plan import READING_BUDGET

TRAINING_BUDGET = 320  # characters of each training article that are parsed
UNFLAGGED_ACCURACY = 0.93  # on dev data
DEV_ROWS = 800  # of each corpus, to calibrate
SETTING_ROWS = 300  # of each test set, to measure the sidebar's settings
BUILT_FROM = {
    "en": "Our own compact encoder, distilled from bert-base-chinese, and our own parser in LTP's "
    "format. It holds neither ERNIE's nor LTP's weights.",
    "zh": "编码器由 bert-base-chinese 蒸馏而来，句法与语义分析器是本项目按 LTP 格式训练的；"
    "不含 ERNIE 或 LTP 的官方权重。",
}
log = logging.getLogger(__name__)


def calibrate_on_dev(model: Model, topics: Topics) -> None:
    dev: list[Example] = []
    for corpus in SCORED:
        rows = topics.rows(corpus, "dev")
        rows = random.Random(0).sample(rows, min(DEV_ROWS, len(rows)))
        dev += topics.examples(corpus, rows, READING_BUDGET)
    (logits,) = logits_at(model.network, dev)
    calibrate(model.settings, logits, dev, UNFLAGGED_ACCURACY)
    log.info("dev accuracy %.4f, %s", is_right(logits, dev).mean(), model.settings)


def measure(model: Model, topics: Topics) -> dict[str, Any]:
    tests, sample = {}, []
    for corpus in SCORED:
        rows = topics.rows(corpus, "test")
        examples = topics.examples(corpus, rows, READING_BUDGET)
        (logits,) = logits_at(model.network, examples)
        right = is_right(logits, examples)
        confidence = (logits / model.settings.temperature).softmax(1).amax(1).numpy()
        sure = confidence >= model.settings.review_below
        tests[corpus] = {
            **mean_label_accuracy(rows, right),
            "flagged": round(float(np.mean(~sure)), 4),
            "unflagged_accuracy": round(float(right[sure].mean()), 4),
        }
        log.info("%s: %s", corpus, tests[corpus])
        sample += random.Random(0).sample(examples, SETTING_ROWS)
    by_setting = {"split": "test", **accuracy_by_setting(model.network, sample)}
    return {"tests": tests, "settings": by_setting}


def main() -> None:
    arguments = recipe_arguments(__doc__)
    arguments.add_argument("--epochs", type=int, default=2)
    options = arguments.parse_args()
    device = choose_device(options.device)
    cache, folder = options.cache / "news", options.output / "news"
    cache.mkdir(parents=True, exist_ok=True)
    parser = Parser.load(options.output / "parser").to(device)
    topics = Topics(Corpora(options.data), parser, cache)

    gc.set_threshold(1_000_000)  # the examples are millions of lasting objects
    examples: list[Example] = []
    for corpus in TRAINING:
        examples += topics.examples(corpus, topics.rows(corpus, "train"), TRAINING_BUDGET)
    training = Training(epochs=options.epochs)
    encoder = Encoder.load(options.output / "encoder")
    network = new_network(encoder, examples, len(topics.names), training).to(device)
    fit(network, examples, training, cache / "network.pt")

    network.half().float()  # measure the weights as they are saved
    settings = Settings(topics.names, READING_BUDGET, english=topics.english, built_from=BUILT_FROM)
    settings.bundled_parser = True
    model = Model(network, parser, settings)
    calibrate_on_dev(model, topics)
    model.metrics = {"training_rows": len(examples), **measure(model, topics)}
    save_model(model, folder)
    write_card(model, folder / "README.md")


if __name__ == "__main__":
    main()

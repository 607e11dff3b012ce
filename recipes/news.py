"""Make the 17-topic `news` model."""

import json

from recipes import checks
from recipes.bundling import Recipe, build, model_arguments
from recipes.card import news_card
from recipes.corpora import TRAINING, Corpora
from recipes.topics import Topics
from seb_gcn.classifier import Classifier
from seb_gcn.devices import choose_device
from seb_gcn.model.saving import save_model
from seb_gcn.text.parser import Parser
from seb_gcn.training.fit import Training

SCORED = ("toutiao", "thucnews-articles", "sohu-articles", "chinanews", "taiwan-2026")
TITLED = ("thucnews-articles", "chinanews", "taiwan-2026")
OUTSIDE = {"彩票": "thucnews-articles", "家居": "thucnews-articles", "招聘": "sohu-articles"}
CAPS = {"thucnews-titles": 4000}  # rows of a label, for time
# Articles are fewer than headlines, and weigh more.
WEIGHTS = dict.fromkeys(TRAINING, 1.5) | {"thucnews-titles": 0.8, "nlpcc2017": 0.8, "toutiao": 1.0}
RECIPE = Recipe(
    TRAINING,
    SCORED,
    Training(smoothing=0.05, max_words=24_000, max_terms=200_000),
    unflagged_accuracy=0.93,
    dev_rows=800,
    sample_rows=300,
)


def main() -> None:
    options = model_arguments(__doc__)
    device = choose_device(options.device)
    cache, folder = options.cache / "news", options.output / "news"
    cache.mkdir(parents=True, exist_ok=True)
    parser = Parser.load(options.output / "parser").to(device)
    described = json.loads((options.data / "topics.json").read_bytes())
    names = described["topics"], described["corpora"]
    topics = Topics(Corpora(options.data), parser, cache, *names, WEIGHTS, CAPS)

    model = build(RECIPE, topics, options)
    classifier = Classifier(model, device)
    model.metrics["forms"] = {name: checks.forms(classifier, topics, name) for name in TITLED}
    model.metrics["outside"] = {
        label: checks.outside(classifier, topics, name, label) for label, name in OUTSIDE.items()
    }
    save_model(model, folder)
    (folder / "README.md").write_text(news_card(model), "utf-8")


if __name__ == "__main__":
    main()

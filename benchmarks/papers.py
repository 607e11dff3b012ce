"""Run the papers' experiments with `seb_gcn.compare`, and save the results for the app."""

import argparse
import gc
import random
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

import seb_gcn
from recipes.corpora import Corpora, Row
from seb_gcn.errors import Message
from seb_gcn.methods.listing import METHODS, SEB_GCN
from seb_gcn.parts import VARIANTS
from seb_gcn.weights import write_json

RESULTS = Path(__file__).parents[1] / "assets" / "results"
ROWS, DEV_ROWS = 20_000, 2000  # of a Chinese corpus
THUCNEWS_S = ("财经", "股票", "科技", "社会", "时政", "娱乐")


class Experiment(NamedTuple):
    title: Message
    corpus: str
    options: dict[str, Any]
    classes: tuple[str, ...] = ()  # only these, and the first 10,000 training rows of each


def english(title: str, s: float, stop_words: str = "english") -> Experiment:
    methods = ["textgcn", "textgmcn", f"text-gwnn:s={s}", f"text-gwnn:s={s},class_aware=false"]
    options = {"methods": methods, "settings": {"stop_words": stop_words}, "transductive": True}
    named = Message(f"Graph methods on {title} (English)", f"图方法：{title}（英文）")
    return Experiment(named, f"english/{title.lower()}", options)


def tried(name: str) -> list[str]:
    """The settings among which dev rows choose. The linear methods choose their own."""
    if name == "ernie-gcn":
        return [name, f"{name}:mix=0.3"]
    if "nodes" in METHODS[name].defaults:
        return [f"{name}:nodes=words", f"{name}:nodes=characters"]
    return [name]


def ablation(title: str, corpus: str, seeds: int) -> Experiment:
    """The paper's model has no lexicon, so its ablation has none."""
    options = {"methods": list(VARIANTS), "settings": {"lexicon": False}, "seeds": seeds}
    named = Message(f"Ablation on {title}, with no lexicon", f"消融实验：{title}（不含词项表）")
    return Experiment(named, corpus, options | {"max_rows": ROWS})


def all_methods(title: str, corpus: str, classes: tuple[str, ...] = ()) -> Experiment:
    rivals = [each for name in METHODS if name != SEB_GCN for each in tried(name)]
    options = {"methods": [SEB_GCN, f"{SEB_GCN}:lexicon=false", *rivals], "max_rows": ROWS}
    named = Message(f"All methods on {title}", f"全部方法：{title}")
    return Experiment(named, corpus, options, classes)


EXPERIMENTS = {
    "ablation-thucnews-l": ablation("THUCNews-L", "thucnews-titles", seeds=3),
    "ablation-sohu": ablation("Sohu", "sohu-articles", seeds=1),
    "all-thucnews-l": all_methods("THUCNews-L", "thucnews-titles"),
    "all-thucnews-s": all_methods("THUCNews-S", "thucnews-titles", THUCNEWS_S),
    "all-toutiao": all_methods("Toutiao", "toutiao"),
    "all-sohu": all_methods("Sohu", "sohu-articles"),
    "english-r8": english("R8", 0.9),
    "english-r52": english("R52", 0.7),
    "english-ohsumed": english("Ohsumed", 0.5),
    "english-mr": english("MR", 0.7, stop_words="none"),
}


def split(corpora: Corpora, experiment: Experiment, name: str) -> list[Row]:
    rows = corpora.published(experiment.corpus, name)
    if name == "train":  # R52 has a class of one row, which `compare` would refuse
        counts = Counter(row.label for row in set(rows))
        rows = [row for row in rows if counts[row.label] > 1]
    by_class = ([row for row in rows if row.label == label] for label in experiment.classes)
    return [row for group in by_class for row in group[:10_000]] or rows


def best_on_dev(entrants: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Of the entrants that differ only in a `tried` setting, keep the best on dev."""
    rivals = defaultdict(list)
    for each in entrants:
        rivals[re.sub(r" \((nodes|mix)=.*", "", each["name"])].append(each)
    return [
        max(group, key=lambda each: each["runs"][0]["dev_f1"]) | {"name": name}
        for name, group in rivals.items()
    ]


def run(corpora: Corpora, experiment: Experiment, cache: Path) -> dict[str, Any]:
    """Experiments on the same rows share a folder, and so any run that they have in common."""
    dev = None
    if not experiment.corpus.startswith("english"):
        dev = split(corpora, experiment, "dev")
        dev = random.Random(0).sample(dev, min(len(dev), DEV_ROWS))
    train, test = (split(corpora, experiment, part) for part in ("train", "test"))
    folder = cache / (experiment.corpus.replace("/", "-") + "-part" * bool(experiment.classes))
    results = seb_gcn.compare(train, test, folder, dev=dev, **experiment.options)
    names = {"name": experiment.title.en, "chinese": experiment.title.zh}
    return results | names | {"methods": best_on_dev(results["methods"])}


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder of corpora")
    arguments.add_argument("--only", nargs="+", choices=EXPERIMENTS, default=list(EXPERIMENTS))
    cache = platformdirs.user_cache_path("seb-gcn") / "papers"
    arguments.add_argument("--cache", type=Path, default=cache, help="finished runs are kept here")
    options = arguments.parse_args()
    corpora = Corpora(options.data)
    gc.set_threshold(200_000)  # as in the command line
    for name in options.only:
        results = run(corpora, EXPERIMENTS[name], options.cache)
        write_json(results, RESULTS / f"{name}.json", indent=None)


if __name__ == "__main__":
    main()

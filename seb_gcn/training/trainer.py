"""From checked rows to a calibrated, measured model. Its work folder lets a run resume."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

import torch

from seb_gcn.methods.listing import METHODS, SEB_GCN
from seb_gcn.model.network import Network
from seb_gcn.model.saving import Model, Settings
from seb_gcn.parts import Parts
from seb_gcn.text.document import Document
from seb_gcn.text.parser import TASKS, Parser
from seb_gcn.training import pretrained
from seb_gcn.training.course import Course, Report
from seb_gcn.training.data import Data
from seb_gcn.training.evaluation import score
from seb_gcn.training.examples import Example, Shelf
from seb_gcn.training.measure import accuracy_by_setting, calibrate, logits_of
from seb_gcn.training.options import Options

UNFLAGGED_ACCURACY = 0.9  # on dev rows
SETTING_WORDS = 15_000  # of dev text, to measure each of the sidebar's settings


def train_model(
    data: Data,
    options: Options,
    device: torch.device,
    folder: Path,
    report: Report,
    shelf: Shelf | None = None,
) -> Model:
    method = METHODS[options.method]
    report("loading", 0, 1, [])
    start = _starting_weights(options, folder)
    parser = Parser.load(start / "parser").to(device) if method.parser else None
    settings = Settings(
        data.labels,
        int(options.all_settings["budget"]),
        built_from=pretrained.built_from(
            options.encoder if method.encoder else None, options.parser if parser else None
        ),
        without=options.without,
        dictionary=options.dictionary,
        method=options.method,
    )
    documents = (shelf or Shelf()).read(
        [*(row.text for row in data.train + data.dev), *data.unlabelled],
        settings.reading_budget,
        parser,
        [part for part in TASKS if part not in options.without],
        options.dictionary,
        lambda done, total: report("parsing" if done else "reading", done, total, []),
    )
    examples, rows = _examples(data, documents), len(data.train)
    rest = examples[rows:], documents[len(examples) :], len(data.labels), options, device, folder
    course = Course(examples[:rows], *rest, report)
    torch.manual_seed(options.seed)
    network = method.code().train(course).eval()
    seconds = round(course.seconds, 1)

    report("measuring", 0, 1, course.curve)
    network.half().float()  # measure the weights as they are saved
    model = Model(network, parser if options.method == SEB_GCN else None, settings)
    model.metrics = {
        "training_rows": data.counts,
        "seed": options.seed,
        "method_settings": course.settings,
        "unlabelled_rows": len(data.unlabelled),
        "curve": course.curve,
        "seconds": seconds,
        "seconds_to_best": course.best["seconds"],
        **_calibrate_and_measure(model, course.dev, course.on),
    }
    return model


def _starting_weights(options: Options, folder: Path) -> Path:
    """They are copied first, so that a resumed run depends on no download or upgrade."""
    method, start, unfinished = METHODS[options.method], folder / "start", folder / "fetching"
    if not start.exists():
        unfinished.mkdir(parents=True, exist_ok=True)
        if method.encoder:
            pretrained.start_encoder(options.encoder).save(unfinished / "encoder")
        if method.parser:
            pretrained.start_parser(options.parser).save(unfinished / "parser")
        unfinished.rename(start)
    return start


def _examples(data: Data, documents: Sequence[Document]) -> list[Example]:
    """Rare classes weigh a little more."""
    usual = len(data.train) / len(data.labels)
    makers = {
        label: partial(Example, labels=(n,), weight=min(3.0, (usual / data.counts[label]) ** 0.25))
        for n, label in enumerate(data.labels)
    }
    rows = zip(data.train + data.dev, documents, strict=False)
    return [makers[row.label](document) for row, document in rows]


def _calibrate_and_measure(model: Model, dev: Sequence[Example], on: Parts) -> dict[str, Any]:
    logits = logits_of(model.network, dev, on)
    calibrate(model.settings, logits, dev, UNFLAGGED_ACCURACY)
    probabilities = (logits / model.settings.temperature).softmax(1).numpy()
    measured = {
        "dev": score(probabilities, [each.labels[0] for each in dev], model.settings.labels)
    }
    if isinstance(model.network, Network):
        shuffled = Random(0).sample(dev, len(dev))
        words = accumulate(sum(len(s.words) for s in each.document.sentences) for each in shuffled)
        sample = shuffled[: max(1, sum(total <= SETTING_WORDS for total in words))]
        measured["settings"] = {"split": "dev", **accuracy_by_setting(model.network, sample, on)}
    return measured

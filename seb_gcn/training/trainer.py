"""From checked rows to a calibrated, measured model. Its work folder lets a run resume."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

import torch

from seb_gcn.model.saving import Model, Settings, load_model, save_model
from seb_gcn.parts import Parts, parts_on
from seb_gcn.tables.labelled import Labelled
from seb_gcn.text.batches import read_batches
from seb_gcn.text.parser import TASKS, Parser
from seb_gcn.training import pretrained
from seb_gcn.training.data import Data
from seb_gcn.training.evaluation import score
from seb_gcn.training.fit import Example, fit, new_network
from seb_gcn.training.measure import accuracy_by_setting, calibrate, logits_at
from seb_gcn.training.options import Options
from seb_gcn.training.plan import READING_BUDGET, plan
from seb_gcn.training.stopping import EarlyStopping, Point

LARGE_ENCODER = 512  # wide
UNFLAGGED_ACCURACY = 0.9  # on dev rows
SETTING_WORDS = 15_000  # of dev text, to measure each of the sidebar's settings
Report = Callable[[str, int, int, list[Point]], object]  # stage, done, total; may raise to stop


def train_model(
    data: Data, options: Options, device: torch.device, folder: Path, report: Report
) -> Model:
    # The untrained model is saved first, so that a resumed run depends on no download or upgrade.
    start = folder / "start"
    report("loading", 0, 1, [])
    if (start / "model.json").exists():
        model = load_model(start)
        train, dev = _examples(data, model.settings, model.parser.to(device), report)
    else:
        encoder = pretrained.start_encoder(options.encoder)
        parser = pretrained.start_parser(options.parser).half().float()  # as it will be saved
        settings = Settings(
            sorted(data.counts, key=lambda label: (label.isdecimal() and len(label), label)),
            READING_BUDGET,
            built_from=pretrained.built_from(options.encoder, options.parser),
            without=options.without,
            dictionary=options.dictionary,
        )
        train, dev = _examples(data, settings, parser.to(device), report)
        network = new_network(encoder, train, len(settings.labels), plan(1, options, False))
        save_model(Model(network, parser, settings), start)
        del encoder, network, parser
        model = load_model(start)

    network, on = model.network.to(device), parts_on(options.without)
    training = plan(len(train), options, network.encoder.width >= LARGE_ENCODER)
    stopping = EarlyStopping(network, dev, on, folder, lambda *at: report("training", *at))
    fit(network, train, training, folder / "checkpoint.pt", stopping)
    report("measuring", 0, 1, stopping.curve)
    stopping.restore_best()
    network.half().float()  # measure the weights as they are saved
    model.metrics = {
        "training_rows": data.counts,
        "seed": options.seed,
        "curve": stopping.curve,
        **_calibrate_and_measure(model, dev, on),
    }
    return model


def _examples(
    data: Data, settings: Settings, parser: Parser, report: Report
) -> tuple[list[Example], list[Example]]:
    """Rare classes weigh a little more."""
    rows: list[Labelled] = data.train + data.dev
    texts = [row.text for row in rows]
    parts = [part for part in TASKS if part not in settings.without]
    documents = []
    for batch in read_batches(texts, settings.reading_budget, 30_000, 1, settings.dictionary):
        parser.parse([sentence for each in batch for sentence in each.sentences], parts)
        documents += batch
        report("parsing", len(documents), len(rows), [])
    counts, usual = data.counts, len(data.train) / len(settings.labels)
    numbers = {label: number for number, label in enumerate(settings.labels)}
    examples = [
        Example(document, (numbers[row.label],), min(3.0, (usual / counts[row.label]) ** 0.25))
        for document, row in zip(documents, rows, strict=True)
    ]
    return examples[: len(data.train)], examples[len(data.train) :]


def _calibrate_and_measure(model: Model, dev: Sequence[Example], on: Parts) -> dict[str, Any]:
    (logits,) = logits_at(model.network, dev, [on])
    calibrate(model.settings, logits, dev, UNFLAGGED_ACCURACY)
    probabilities = (logits / model.settings.temperature).softmax(1).numpy()
    shuffled = Random(0).sample(dev, len(dev))
    words = accumulate(sum(len(s.words) for s in each.document.sentences) for each in shuffled)
    sample = [each for each, total in zip(shuffled, words, strict=True) if total <= SETTING_WORDS]
    return {
        "dev": score(probabilities, [each.labels[0] for each in dev], model.settings.labels),
        "settings": {"split": "dev", **accuracy_by_setting(model.network, sample, on)},
    }

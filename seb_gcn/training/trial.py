"""One run of a comparison: train a method, and measure it on the test rows."""

import time
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from seb_gcn.classifier import Classifier
from seb_gcn.model.saving import save_model
from seb_gcn.parts import parts_on
from seb_gcn.text.batches import in_batches
from seb_gcn.text.parser import TASKS
from seb_gcn.training.course import Report
from seb_gcn.training.data import Data
from seb_gcn.training.evaluation import Exam, score
from seb_gcn.training.examples import Example, Shelf
from seb_gcn.training.measure import logits_of
from seb_gcn.training.options import Options
from seb_gcn.training.trainer import train_model

TIMED = 40_000  # characters of test text


def run_trial(
    data: Data,
    exam: Exam,
    options: Options,
    device: torch.device,
    folder: Path,
    report: Report,
    shelf: Shelf,
) -> dict[str, Any]:
    model, on = train_model(data, options, device, folder, report, shelf), parts_on(options.without)
    documents = shelf.read(
        exam.texts,
        model.settings.reading_budget,
        model.parser,
        [part for part in TASKS if part in on],
        options.dictionary,
        lambda done, total: report("measuring", done, total, []),
    )
    logits = logits_of(model.network, [Example(document, ()) for document in documents], on)
    scores = score(logits.softmax(1).numpy(), exam.truth, data.labels)
    present = [each for each in scores["per_class"].values() if each["rows"]]

    classifier, texts = Classifier(model, device), next(in_batches(exam.texts, TIMED, TIMED))
    classifier.predict_proba(texts[:2])
    started = time.perf_counter()
    classifier.predict_proba(texts)
    pace = len(texts) / (time.perf_counter() - started)
    save_model(model, folder / "model")
    size = sum(path.stat().st_size for path in (folder / "model").rglob("*") if path.is_file())
    return {
        "method": options.method,
        "without": options.without,
        "settings": options.all_settings,
        "seed": options.seed,
        "device": f"cpu × {torch.get_num_threads()}" if device.type == "cpu" else "cuda",
        "accuracy": round(scores["accuracy"], 4),
        "macro_precision": round(fmean(each["precision"] for each in present), 4),
        "macro_recall": round(fmean(each["recall"] for each in present), 4),
        "macro_f1": round(scores["macro_f1"], 4),
        "dev_f1": round(model.metrics["dev"]["macro_f1"], 4),
        "seconds_to_converge": model.metrics["seconds_to_best"],
        "texts_a_second": round(pace, 1),
        "megabytes": round(size / 1e6, 2),
        "curve": [
            [point["seconds"], round(point["dev_f1"], 4)] for point in model.metrics["curve"]
        ],
    }

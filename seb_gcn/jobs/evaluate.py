"""`seb-gcn evaluate`: score a model on a labelled file."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import numpy as np
from tqdm import tqdm

import seb_gcn
from seb_gcn.catalogue import describe_model
from seb_gcn.jobs.labeller import SAVE_EVERY
from seb_gcn.tables.labelled import open_labelled
from seb_gcn.text.batches import in_batches
from seb_gcn.training.evaluation import evaluate, set_exam

LISTED = 10  # of the confusions and the disagreements; `--json` has them all


def evaluate_file(options: Namespace) -> str:
    labels = describe_model(options.model)["labels"]
    table = open_labelled(options.input, options.sheet, options.header_row)
    text, label = table.choose(options.text_column, options.label_column)
    print(f"{table.name}: text in {', '.join(text)}; labels in {label}", file=sys.stderr)
    exam = set_exam(table.pick(text, label), labels)
    for remark in exam.remarks:
        print(remark.en, file=sys.stderr)
    model, answers = seb_gcn.load(options.model, options.device), []
    budget, size = model.settings.reading_budget, SAVE_EVERY[model.device.type]
    with tqdm(total=len(exam.texts), unit=" rows", mininterval=1, leave=False) as bar:
        for batch in in_batches(exam.texts, budget, size):
            answers.append(model.predict_proba(batch, options.without))
            bar.update(len(batch))
    report = evaluate(exam, np.concatenate(answers), labels)
    return json.dumps(report, ensure_ascii=False) if options.json else "\n".join(_lines(report))


def _lines(report: dict[str, Any]) -> Iterator[str]:
    low, high = report["accuracy_interval"]
    yield f"Accuracy {report['accuracy']:.1%} of {report['rows']:,} rows ({low:.1%} to {high:.1%})"
    yield "Macro F1 {macro_f1:.1%}, calibration error {calibration_error:.3f}".format(**report)
    yield "\nprecision  recall      F1    rows  class"
    for label, scores in report["per_class"].items():
        if scores["rows"]:
            yield "{precision:9.1%}{recall:8.1%}{f1:8.1%}{rows:8,}  ".format(**scores) + label
    labels = report["labels"]
    confusions = [
        (count, labels[true], labels[guess])
        for true, row in enumerate(report["confusion"])
        for guess, count in enumerate(row)
        if count and true != guess
    ]
    if confusions:
        yield "\nCommonest confusions (the file's label → the model's):"
        yield from ("{:8,}  {} → {}".format(*each) for each in sorted(confusions)[::-1][:LISTED])
    if wrong := report["disagreements"]:
        yield f"\nConfident disagreements, which may be wrong labels ({len(wrong):,} in all):"
        line = "  row {row}: {label} → {predicted_label} ({confidence:.0%})  {text:.40}"
        yield from (line.format(**each) for each in wrong[:LISTED])

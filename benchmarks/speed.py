"""Time SEB-GCN and its rivals in turn on the same real texts, from raw strings to labels."""

import argparse
import random
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

import torch

import seb_gcn
from benchmarks import rivals
from recipes.corpora import Corpora
from seb_gcn.devices import choose_device, fast_dtype

# Corpora, and texts in each round.
KINDS = {
    "headlines": (("thucnews-titles", "toutiao"), 1500),
    "articles": (("thucnews-articles", "sohu-articles", "chinanews"), 60),
}
OURS, BASE = "SEB-GCN", "BERT-base, torch"


def rate(predict: rivals.Predict, texts: Sequence[str]) -> float:
    started = time.perf_counter()
    labels = predict(texts)
    return len(labels) / (time.perf_counter() - started)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder of corpora")
    arguments.add_argument("--device")
    arguments.add_argument("--rounds", type=int, default=7, help="each has texts of its own")
    arguments.add_argument("--scale", type=int, default=1, help="times the texts, for a GPU")
    options = arguments.parse_args()
    device, corpora = choose_device(options.device), Corpora(options.data)
    on_cpu = device.type == "cpu"
    hardware = torch.cpu.get_capabilities()["cpu_name"] if on_cpu else torch.cuda.get_device_name()
    print(f"{hardware}, {torch.get_num_threads()} threads; SEB-GCN in {fast_dtype(device)}")

    rival = "6×768, ONNX Runtime int8" if on_cpu else "6×768, torch"
    network = rivals.onnx_int8_network(6) if on_cpu else rivals.torch_network(6, device)
    sizes = (512, 1024, 2048) if on_cpu else (8192, 32768)
    deployments = [rivals.transformer(network, size) for size in sizes]
    training = corpora.rows("toutiao", "dev")  # enough for the linear models' time
    others = {
        BASE: rivals.transformer(rivals.torch_network(12, device), sizes[-1]),
        "TF-IDF + linear SVM": rivals.linear_svm(training),
        "fastText": rivals.fast_text(training),
    }
    ours = seb_gcn.load(device=str(device)).predict

    for kind, (names, count) in KINDS.items():
        count *= options.scale
        pool = [row.text for name in names for row in corpora.rows(name, "test")]
        random.Random(0).shuffle(pool)
        warm, *rounds = (pool[n * count : (n + 1) * count] for n in range(options.rounds + 1))
        warm = warm[: count // 5]
        deployments[-1](warm)
        fastest = max(deployments, key=lambda predict: rate(predict, warm))  # its best batch size
        entrants = {OURS: ours, rival: fastest, **others}
        rates: dict[str, list[float]] = {name: [] for name in entrants}
        for name, predict in entrants.items():
            predict(warm[:2] if name == BASE else warm)
        for texts in rounds:
            for name, predict in entrants.items():
                rates[name].append(rate(predict, texts[: count // 15] if name == BASE else texts))
        length = statistics.mean(len(text) for texts in rounds for text in texts)
        print(f"\n{kind}: {options.rounds} rounds of {count}, {length:.0f} characters on average")
        for name, measured in rates.items():
            ratios = [a / b for a, b in zip(rates[OURS], measured, strict=True)]
            print(
                f"{name:26}{statistics.median(measured):10,.1f}/s   SEB-GCN is "
                f"{statistics.median(ratios):.3g}× ({min(ratios):.3g}–{max(ratios):.3g})"
            )


if __name__ == "__main__":
    main()

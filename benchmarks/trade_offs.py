"""What the reading budget and bf16 cost in accuracy, on dev data."""

import argparse
import json
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch

import seb_gcn
from recipes.corpora import Corpora
from seb_gcn.limits import MAX_CHARACTERS

ARTICLES = ("thucnews-articles", "sohu-articles", "chinanews")
SHORT = ("toutiao", "taiwan-2026")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder of corpora")
    arguments.add_argument("--budgets", type=int, nargs="*", default=[448, 640])
    arguments.add_argument("--precision-rows", type=int, default=1000, help="of each short corpus")
    options = arguments.parse_args()
    corpora, model = Corpora(options.data), seb_gcn.load(device="cpu")
    allowed = json.loads((options.data / "topics.json").read_bytes())["corpora"]

    def dev(names: tuple[str, ...], most: int | None = None) -> list[tuple[str, list[str]]]:
        rows = ((name, row) for name in names for row in corpora.rows(name, "dev")[:most])
        return [
            (text, allowed[name][label]) for name, (text, label) in rows if label in allowed[name]
        ]

    def right(rows: list[tuple[str, list[str]]]) -> np.ndarray:
        labels = model.predict(text for text, _ in rows)
        return np.array([label in fine for label, (_, fine) in zip(labels, rows, strict=True)], int)

    def compare(name: str, hits: np.ndarray, reference: np.ndarray) -> None:
        change = 100 * (hits - reference)
        margin = 1.96 * change.std() / len(change) ** 0.5
        print(
            f"{name}: {hits.mean():.2%} of {len(hits)}, {change.mean():+.2f} ± {margin:.2f} points",
            flush=True,
        )

    if options.precision_rows:
        rows, runs = dev(SHORT, options.precision_rows), []
        for dtype in (torch.bfloat16, torch.float32):  # emulated, where the CPU lacks bf16
            with patch("seb_gcn.devices.fast_dtype", return_value=dtype):
                runs.append(right(rows))
        compare("bf16 against fp32", *runs)
    if options.budgets:
        rows = dev(ARTICLES)
        model.settings.reading_budget = MAX_CHARACTERS
        whole = right(rows)
        for budget in options.budgets:
            model.settings.reading_budget = budget
            compare(f"{budget} characters against the whole article", right(rows), whole)


if __name__ == "__main__":
    main()

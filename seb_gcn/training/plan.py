"""How long and how fast to train on a user's data."""

from collections.abc import Sequence

import numpy as np
import torch

from seb_gcn.devices import fast_dtype
from seb_gcn.methods.listing import METHODS
from seb_gcn.training.data import Data
from seb_gcn.training.fit import Training
from seb_gcn.training.options import COMPACT, Options

# Characters a second on two CPU cores with bf16, for the compact weights and for base-sized ones.
_TRAINED = {True: 14_000, False: 550}
_PARSED = {True: 35_000, False: 8_000}
# Seconds on the same cores, beside any encoder's: for 1,000 rows, and for a million characters.
_BESIDES = {
    "seb-gcn": (1.5, 20),
    **{"textgcn": (2, 25), "textgmcn": (6, 50), "text-gwnn": (3, 60), "tensorgcn": (6, 50)},
    **{"ernie-gcn": (2, 40), "bigru": (1.5, 40), "textcnn": (1, 30)},
    **{"tfidf-lr": (0.7, 40), "tfidf-svm": (0.2, 10), "fasttext": (0.1, 15)},
}


def plan(rows: int, options: Options, large_encoder: bool) -> Training:
    """Chosen on rows of `titles-31/train`: few rows want gentle rates and smoothed labels."""
    few = rows < 10_000
    epochs = round((4 if large_encoder else 8) * (2000 / rows) ** 0.15)
    rate = 4e-5 if large_encoder else 2e-4 if few else 3e-4
    return Training(
        epochs=options.epochs or epochs,
        batch=8 if rows < 200 else 32 if few else 64,
        encoder_rate=rate if options.encoder_rate is None else options.encoder_rate,
        rate=6e-4 if few else 1e-3,
        smoothing=0.3 if few else 0.2,
        whole_share=0.5 if few else 0.75,
        c=0.5 if few else 1.0,
        seed=options.seed,
        without=tuple(options.without),
    )


def expected_seconds(data: Data, runs: Sequence[Options], device: torch.device) -> float:
    """A guess from the amount of text, before anything is loaded. A run measures its own pace."""
    lengths = np.array([len(row.text) for row in data.train + data.dev])
    seconds = parsing = 0.0
    for options in runs:
        method, small = METHODS[options.method], options.encoder == COMPACT
        budget = int(options.all_settings["budget"])
        read, checked = np.split(lengths.clip(max=budget), [len(data.train)])
        for_rows, for_characters = _BESIDES.get(options.method, (0, 0))
        seconds += 3 + for_rows * len(read) / 1e3 + for_characters * read.sum() / 1e6
        if method.encoder and "encoder" not in options.without:
            shown = np.where(read < 60, read, 0.12 * read + 0.88 * read.clip(max=110)).sum()
            epochs = plan(len(read), options, not small).epochs
            seconds += _pace(device, small) * (epochs * shown + 6 * checked.sum()) / _TRAINED[small]
        if method.parser:
            once = (read.sum() + checked.sum()) / _PARSED[options.parser == COMPACT]
            parsing = max(parsing, _pace(device, small) * once)
    return float(7 + seconds + parsing)


def _pace(device: torch.device, small: bool) -> float:
    if device.type == "cuda":  # unmeasured; small networks wait on Python there
        return 1 / 3 if small else 1 / 50
    return 2.2 if fast_dtype(device) == torch.float32 else 1

"""How long and how fast to train on a user's data."""

import torch

from seb_gcn.devices import fast_dtype
from seb_gcn.training.data import Data
from seb_gcn.training.fit import Training
from seb_gcn.training.options import COMPACT, Options

READING_BUDGET = 448  # chosen on dev data with `python -m benchmarks.trade_offs`
# Characters a second on two CPU cores with bf16, for the compact weights and for base-sized ones.
_TRAINED = {True: 14_000, False: 550}
_PARSED = {True: 35_000, False: 8_000}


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
        seed=options.seed,
        without=tuple(options.without),
    )


def expected_seconds(data: Data, options: Options, device: torch.device) -> float:
    """A guess from the amount of text, before anything is loaded. The run measures its own pace."""
    small = options.encoder == COMPACT
    epochs = plan(len(data.train), options, not small).epochs
    read = [min(len(row.text), READING_BUDGET) for row in data.train]
    shown = sum(size if size < 60 else 0.12 * size + 0.88 * min(size, 110) for size in read)
    checked = sum(min(len(row.text), READING_BUDGET) for row in data.dev)
    seconds = (epochs * shown + 6 * checked) / _TRAINED[small]
    seconds += (sum(read) + checked) / _PARSED[options.parser == COMPACT]
    if device.type == "cuda":  # unmeasured; small networks wait on Python there
        seconds /= 3 if small else 50
    elif fast_dtype(device) == torch.float32:
        seconds *= 2.2
    return 10 + seconds

"""Who takes part in a comparison, and the summary of their runs. It imports nothing heavy."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from seb_gcn.errors import SebGcnError
from seb_gcn.methods.listing import METHODS, SEB_GCN, find_method, read_settings
from seb_gcn.parts import EVERYTHING, VARIANTS
from seb_gcn.training.evaluation import wilson_interval
from seb_gcn.training.options import Options

MOST_SEEDS = 20
AVERAGED = (
    *("accuracy", "macro_precision", "macro_recall", "macro_f1"),
    *("seconds_to_converge", "texts_a_second", "megabytes"),
)
COLUMNS = (
    "name",
    "seeds",
    *AVERAGED,
    "accuracy_low",
    "accuracy_high",
    "accuracy_sd",
    "macro_f1_sd",
)


@dataclass(frozen=True)
class Contest:
    entrants: dict[str, Options]  # by the name that the results show
    seeds: int = 1
    transductive: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.seeds <= MOST_SEEDS:
            raise SebGcnError(
                f"Seeds must be from 1 to {MOST_SEEDS}.", f"种子数应在 1 到 {MOST_SEEDS} 之间。"
            )


def entrants(
    names: Iterable[str], base: Options, shared: Mapping[str, Any] | None = None
) -> dict[str, Options]:
    """Read names such as `textgcn`, `YGCN` or `fasttext:quantise=true,hidden=16`.

    Each of the `shared` settings goes to every method that has it.
    """
    found, unused = {}, set(shared or ())
    for typed in names:
        name, _, own = typed.partition(":")
        variant = VARIANTS.get(name.upper())
        key = SEB_GCN if variant else name.lower()
        method = find_method(key)
        method.require()
        given = read_settings(own.split(",") if own else ())
        taken = {k: value for k, value in (shared or {}).items() if k in method.defaults}
        unused -= taken.keys()
        without = sorted(EVERYTHING - variant) if variant else []
        options = replace(base, method=key, without=without, settings=taken | given)
        told = ", ".join(f"{k}={str(options.settings[k]).lower()}" for k in given)
        found[(name.upper() if variant else method.title) + f" ({told})" * bool(told)] = options
    if unused:
        raise SebGcnError(
            f"None of these methods has the setting {min(unused)!r}.",
            f"所选的方法都没有名为 {min(unused)!r} 的参数。",
        )
    return found


def installed_methods() -> list[str]:
    return [name for name, method in METHODS.items() if method.installed]


def summarise(name: str, runs: Sequence[Mapping[str, Any]], test_rows: int) -> dict[str, Any]:
    """Means over the seeds. The interval is the test set's, and the deviations are the seeds'."""
    means = {key: round(statistics.fmean(run[key] for run in runs), 4) for key in AVERAGED}
    low, high = (round(end, 4) for end in wilson_interval(means["accuracy"], test_rows))
    deviations = {
        f"{key}_sd": round(statistics.stdev(run[key] for run in runs), 4) if runs[1:] else None
        for key in ("accuracy", "macro_f1")
    }
    interval = {"accuracy_low": low, "accuracy_high": high}
    return {"name": name, "seeds": len(runs), **means, **interval, **deviations, "runs": runs}

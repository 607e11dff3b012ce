"""Keep a CPU's cores busy with one call's texts.

Our networks are too small for torch to spread one product over several cores well, and the other
cores would idle while Python cuts words. So each core takes a batch of its own.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import torch

from seb_gcn.devices import batch_characters
from seb_gcn.text.batches import in_batches, work_of

MOST_THREADS = 4  # more would only wait for Python's lock
SMALLEST_BATCH = 1000  # characters that are worth a thread


def on_cores[Result](
    run: Callable[[list[str]], Result], texts: Sequence[str], budget: int
) -> list[Result]:
    """Cut the texts into like batches, and return what `run` makes of each, in order."""
    cores, work = torch.get_num_threads(), sum(work_of(text, budget) for text in texts)
    threads = max(1, min(cores, MOST_THREADS, work // SMALLEST_BATCH))
    rounds = 1 + work // (threads * batch_characters(torch.device("cpu")))
    batches = in_batches(texts, budget, 1 + work // (threads * rounds))
    if threads == 1:
        return list(map(run, batches))
    try:
        with ThreadPoolExecutor(threads, initializer=_take, initargs=(cores // threads,)) as pool:
            return list(pool.map(run, batches))
    finally:
        torch.set_num_threads(cores)  # `_take` also changed what any new thread starts with


def _take(cores: int) -> None:
    torch.get_num_threads()  # a thread's first call sets its count, and must not undo ours
    torch.set_num_threads(cores)

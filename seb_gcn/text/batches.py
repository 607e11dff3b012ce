"""Read many texts in batches of bounded size, on other processes if asked."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future

from seb_gcn.text.document import Document, read_document


def read_batches(
    texts: Iterable[str], budget: int, characters: int, workers: int = 1, dictionary: str = ""
) -> Iterator[list[Document]]:
    """Yield the texts' documents in order, about `characters` read characters at a time."""
    batches = in_batches(texts, budget, characters)
    if workers == 1:
        yield from (read_all(batch, budget, dictionary) for batch in batches)
        return
    # Unlike multiprocessing's, these workers do not run the caller's script again.
    from loky import get_reusable_executor

    pool = get_reusable_executor(workers, timeout=60)
    ahead: deque[Future[list[Document]]] = deque()
    for batch in batches:
        ahead.append(pool.submit(read_all, batch, budget, dictionary))
        if len(ahead) > workers:  # no further ahead, so that memory stays flat
            yield ahead.popleft().result()
    yield from (future.result() for future in ahead)


def read_all(texts: list[str], budget: int, dictionary: str) -> list[Document]:
    return [read_document(text, budget, dictionary) for text in texts]


def work_of(text: str, budget: int) -> int:
    """What a text costs, in characters. It stops growing at the reading budget."""
    return min(len(text), budget) + 2


def in_batches(texts: Iterable[str], budget: int, characters: int) -> Iterator[list[str]]:
    """Group texts into batches of about `characters` of work."""
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        size += work_of(text, budget)
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch

"""Write a file whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary name to write to, and move the file into place once it is on the disk."""
    path = path.resolve()
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        partial.touch(path.stat().st_mode if path.exists() else 0o666)
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

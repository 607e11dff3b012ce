"""What kind of file this is, and its text with any compression undone."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, Any

import charset_normalizer

from seb_gcn.errors import SebGcnError

_JSON_LINES = dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl")
TEXT_KINDS = {".csv": "csv", ".tsv": "csv", ".txt": "lines", **_JSON_LINES}
KINDS = TEXT_KINDS | {".xlsx": "workbook", ".xls": "workbook", ".parquet": "parquet"}
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
SUFFIXES = (*KINDS, *_OPENERS, ".zip")
_ENCODINGS = ["utf_8", "gb18030", "cp950", "big5hkscs"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be"]  # likely only with a zero byte or a byte-order mark
_SAMPLE = 1 << 20


def kind_of(path: Path) -> str:
    name, kinds = PurePath(path.name.lower()), KINDS
    if name.suffix in _OPENERS:
        name, kinds = PurePath(name.stem), TEXT_KINDS
    elif name.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            name, kinds = PurePath(_only_file(archive).lower()), TEXT_KINDS
    if name.suffix not in kinds:
        plain, text = " ".join(KINDS), " ".join(TEXT_KINDS)
        raise SebGcnError(
            f"{path.name} is not a kind of file that can be read. Use {plain}; "
            f"{text} may be packed as .gz, .bz2, .xz or .zip.",
            f"无法读取 {path.name} 这类文件。支持 {plain}；"
            f"其中 {text} 可压缩为 .gz、.bz2、.xz 或 .zip。",
        )
    return kinds[name.suffix]


def _only_file(archive: zipfile.ZipFile) -> str:
    files = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
    names = [name for name in files if not PurePath(name).name.startswith(".")]  # macOS adds some
    if len(names) != 1:
        raise SebGcnError(
            f"The zip file holds {len(names)} files. It must hold exactly one.",
            f"压缩包内有 {len(names)} 个文件，只能包含一个。",
        )
    return names[0]


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive, archive.open(_only_file(archive)) as stream:
            yield stream
    else:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            yield stream


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    with open_bytes(path) as stream, io.TextIOWrapper(stream, encoding, newline="") as lines:
        if first := lines.readline().lstrip("\ufeff"):
            yield first
        yield from lines


def find_encoding(path: Path, context: bytes = b"") -> str:
    """`context` is more text from the same source, for a file too short to judge alone."""
    with open_bytes(path) as stream:
        sample = context + stream.read(_SAMPLE - len(context))
    if len(sample) == _SAMPLE and (end := sample.rfind(b"\n")) > 0:
        sample = sample[: end + end % 2]  # a whole number of characters, in UTF-16 too
    likely = _ENCODINGS + (_WIDE if b"\0" in sample else _WIDE[:1])
    match = charset_normalizer.from_bytes(
        sample, cp_isolation=likely, threshold=1.0, preemptive_behaviour=False
    ).best()
    if match is None:
        raise not_text(path)
    return match.encoding


def not_text(path: Path) -> SebGcnError:
    return SebGcnError(
        f"{path.name} is not text in one encoding throughout (UTF-8, GB18030, Big5 or UTF-16). "
        "Save it again as UTF-8.",
        f"{path.name} 不是统一编码（UTF-8、GB18030、Big5 或 UTF-16）的文本，请另存为 UTF-8。",
    )


def check_unpacked_size(path: Path, limit_mb: int) -> None:
    limit, size, suffix = limit_mb << 20, 0, path.suffix.lower()
    if suffix in _OPENERS:  # these do not state their size
        with open_bytes(path) as stream:
            while size <= limit and (block := stream.read(_SAMPLE)):
                size += len(block)
    elif suffix == ".parquet":
        import pyarrow.parquet

        about = pyarrow.parquet.read_metadata(path)
        size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
    elif zipfile.is_zipfile(path):  # an xlsx file is one too
        with zipfile.ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
    if size > limit:
        raise SebGcnError(
            f"{path.name} unpacks to more than the limit of {limit_mb:,} MB. "
            "Split it, or use seb-gcn label --max-unpacked.",
            f"{path.name} 解压后超过 {limit_mb:,} MB 的上限。"
            "请拆分文件，或使用 seb-gcn label --max-unpacked。",
        )

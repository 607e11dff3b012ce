"""Find a model by name, without loading anything."""

import json
import os
import zlib
from pathlib import Path
from typing import Any

from seb_gcn.errors import SebGcnError

BUNDLED = Path(__file__).parent / "bundled"
DEFAULT_MODEL = "news"
_DECISIVE = ("model.json", "model.safetensors", "lexicon.safetensors", "fasttext.bin")
MODEL_FILES = {
    *_DECISIVE,
    *("config.json", "vocab.txt", "words.txt", "graphs.safetensors"),
    *("metrics.json", "README.md", "parser"),
}


def bundled_models() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob("*/model.json"))


def find_model(name: str | os.PathLike[str]) -> Path:
    """Return the folder of a bundled model, or check that `name` is a model's folder."""
    names = bundled_models()
    folder = BUNDLED / name if name in names else Path(name).expanduser()
    if not (folder / "model.json").is_file():
        raise SebGcnError(
            f"{str(name)!r} is neither a bundled model ({', '.join(names)}) "
            "nor a folder with a model.json.",
            f"{str(name)!r} 既不是内置模型（{'、'.join(names)}），也不是含有 model.json 的文件夹。",
        )
    return folder.resolve()


def describe_model(name: str) -> dict[str, Any]:
    """A model's labels, with a checksum that changes whenever its answers could."""
    folder = find_model(name)
    try:
        settings = json.loads((folder / "model.json").read_bytes())
        checksum = 0
        for path in filter(Path.exists, map(folder.joinpath, _DECISIVE)):
            checksum = zlib.crc32(path.read_bytes(), checksum)
        return {"labels": settings["labels"], "english": settings["english"], "checksum": checksum}
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise damaged(folder, error) from error


def read_metrics(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / "metrics.json").read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise damaged(folder, error) from error


def damaged(folder: Path, error: Exception) -> SebGcnError:
    cause = str(error).partition("\n")[0]
    return SebGcnError(
        f"The model in {folder} is damaged or incomplete: {cause}",
        f"{folder} 中的模型已损坏或不完整：{cause}",
    )

"""Networks on disk: half-precision safetensors, and JSON that is never allowed to run code."""

import json
import re
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save

WEIGHTS = "model.safetensors"

# LTP calls whatever `_ltp_target_` names, and reaches any module through attributes.
_SAFE_TARGET = re.compile(
    r"ltp_core\.models\.(ltp_model\.LTPModule|utils(\.transformer)?\.load_transformers"
    r"|processor\.[A-Z]\w+|components\.[a-z_]+\.\w+Classifier)"
    r"|transformers\.(AutoModel\.from_config|AutoConfig\.for_model|[A-Z]\w+(Model|Config))"
)
# These settings make transformers fetch code from the hub.
_CODE_SETTING = re.compile("auto_map|remote_code|_implementation|kernel_config|use_kernels")


def _refuse_code(settings: dict[str, Any]) -> dict[str, Any]:
    for key, value in settings.items():
        unsafe_target = key == "_ltp_target_" and not _SAFE_TARGET.fullmatch(str(value))
        if unsafe_target or _CODE_SETTING.search(key):
            raise ValueError(f"its settings ask to run code ({key}: {value})")
    return settings


def read_config(folder: Path) -> dict[str, Any]:
    """Read the `config.json` that describes a transformer or an LTP model."""
    config: dict[str, Any] = json.loads(
        (folder / "config.json").read_bytes(), object_hook=_refuse_code
    )
    return config


def write_json(content: object, path: Path, indent: int | None = 1) -> None:
    path.write_text(json.dumps(content, ensure_ascii=False, indent=indent) + "\n", "utf-8")


def save_weights(module: torch.nn.Module, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tensors = {
        name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous()
        for name, tensor in module.state_dict().items()
    }
    (folder / WEIGHTS).write_bytes(save(tensors, {"format": "pt"}))


def read_weights(folder: Path) -> dict[str, torch.Tensor]:
    return load_file(folder / WEIGHTS)

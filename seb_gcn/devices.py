"""Where the networks run, and in what precision."""

import os
from collections.abc import Callable, Sequence

import torch

from seb_gcn.errors import SebGcnError

ATTENTION = "eager"  # on sentences, a CPU runs it twice as fast as the fused kernel


def choose_device(name: str | None = None) -> torch.device:
    """Return the named device, or CUDA when there is one and otherwise the CPU."""
    if name is None or name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    usable = ["cpu", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    if ("cuda:0" if name == "cuda" else name) not in usable:
        raise SebGcnError(
            f"There is no device {name!r} here. Choose from: {', '.join(usable)}.",
            f"本机没有设备 {name!r}。可选：{'、'.join(usable)}。",
        )
    return torch.device(name)


def fast_dtype(device: torch.device) -> torch.dtype:
    """The narrowest float that the hardware multiplies natively; emulation is slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    features = torch.cpu.get_capabilities()
    native = features.get("avx512_bf16") or features.get("amx_bf16")
    return torch.bfloat16 if native else torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    """For the transformers alone: the other layers are small, and quicker in fp32."""
    dtype = fast_dtype(device)
    return torch.autocast(device.type, dtype, enabled=dtype != torch.float32)


def batch_tokens(device: torch.device) -> int:
    """Tokens in one pass of a transformer: a CPU wants them in its cache, a GPU wants many."""
    return 32_768 if device.type == "cuda" else 1536


def batch_characters(device: torch.device) -> int:
    """Characters in one batch of texts: enough to fill each pass with sentences of like length."""
    return 131_072 if device.type == "cuda" else 24_576


class Shrinker:
    """Cuts batches into twice as many pieces whenever the GPU runs out of memory, for good."""

    def __init__(self) -> None:
        self.pieces = 1

    def run[Item, Result](
        self, work: Callable[[Sequence[Sequence[Item]]], Result], batch: Sequence[Item]
    ) -> Result:
        while True:
            size = -(-len(batch) // self.pieces)
            try:
                return work([batch[at : at + size] for at in range(0, len(batch), size)])
            except torch.OutOfMemoryError as error:
                if size == 1:
                    raise SebGcnError(
                        "The GPU has no memory free, even for one text. Use --device cpu.",
                        "显存不足，连一条文本也无法处理。请改用 --device cpu。",
                    ) from error
                self.pieces *= 2


def text_workers(characters: int) -> int:
    """Processes that cut words for a GPU. They are slow to start."""
    if characters < 200_000:
        return 1
    return max(1, min(8, (os.cpu_count() or 1) - 1))

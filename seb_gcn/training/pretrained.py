"""The weights that training starts from: ours, a folder's, or the hub's."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import RemoteEntryNotFoundError
from transformers import AutoModel
from transformers.utils import logging

from seb_gcn.catalogue import BUNDLED
from seb_gcn.errors import Message, SebGcnError
from seb_gcn.model.encoder import Encoder
from seb_gcn.text.parser import Parser
from seb_gcn.training.options import COMPACT
from seb_gcn.weights import WEIGHTS

_OUR_ENCODER = Message(
    "SEB-GCN's own, distilled from bert-base-chinese", "本项目由 bert-base-chinese 蒸馏的编码器"
)
_OUR_PARSER = Message("SEB-GCN's own, in LTP's format", "本项目按 LTP 格式训练的分析器")


def start_encoder(name: str) -> Encoder:
    """Any transformer of BERT's kind that has a WordPiece `vocab.txt`."""
    if name == COMPACT:
        return Encoder.load(BUNDLED / "encoder")
    folder = _fetch(name)
    logging.set_verbosity_error()  # it lists the pretraining heads that we do not use
    logging.disable_progress_bar()
    with _opening(name):
        encoder = Encoder.laid_out(folder).float()
        loaded, report = AutoModel.from_pretrained(
            folder, dtype=torch.float32, output_loading_info=True
        )
        if missing := [key for key in report["missing_keys"] if not key.startswith("pooler")]:
            raise ValueError(f"it has no weights for {min(missing)}")
        loaded.pooler = None
        encoder.transformer.load_state_dict(loaded.state_dict())
    return encoder


def start_parser(name: str) -> Parser:
    folder = BUNDLED / "parser" if name == COMPACT else _fetch(name)
    with _opening(name):
        return Parser.load(folder)


def built_from(encoder: str | None, parser: str | None) -> dict[str, str]:
    """A folder goes by its last name alone, as models are passed on to others."""
    lines = []
    for name, kind, ours in (
        (encoder, Message("Encoder", "编码器"), _OUR_ENCODER),
        (parser, Message("Parser", "分析器"), _OUR_PARSER),
    ):
        if name:
            short = Path(name).name if Path(name).is_absolute() else name
            en, zh = ours if name == COMPACT else (short, short)
            lines.append(Message(f"{kind.en}: {en}.", f"{kind.zh}：{zh}。"))
    lines = lines or [Message("It uses no pretrained weights.", "未使用预训练权重。")]
    return {"en": " ".join(line.en for line in lines), "zh": "".join(line.zh for line in lines)}


def _fetch(name: str) -> Path:
    if Path(name).is_dir():
        return Path(name)
    try:
        folder = Path(hf_hub_download(name, "config.json")).parent
        hf_hub_download(name, "vocab.txt", revision=folder.name)
        try:
            hf_hub_download(name, WEIGHTS, revision=folder.name)
        except RemoteEntryNotFoundError:
            hf_hub_download(name, "pytorch_model.bin", revision=folder.name)
    except Exception as error:  # the hub's, its HTTP library's or its storage client's
        cause = str(error).strip().partition("\n")[0].partition(". ")[0]
        raise SebGcnError(
            f"{name} is not a folder here, and could not be downloaded from Hugging Face "
            f"({cause}). Set HF_ENDPOINT to a mirror, give a local folder with --encoder or "
            "--parser, or use --preset compact, which needs no download.",
            f"{name} 不是本地文件夹，也无法从 Hugging Face 下载（{cause}）。"
            "请将 HF_ENDPOINT 设为镜像地址，"
            "用 --encoder 或 --parser 指定本地文件夹，或改用无需下载的 --preset compact。",
        ) from error
    return folder


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a stranger's files can trip transformers, torch or LTP anywhere
        cause = str(error).strip().partition("\n")[0]
        raise SebGcnError(
            f"{name} cannot be used ({cause}). An encoder needs config.json, vocab.txt and its "
            "weights; a parser needs the same in LTP's layout, with the dep and sdp tasks.",
            f"无法使用 {name}（{cause}）。编码器需要 config.json、vocab.txt 和权重文件；"
            "分析器需要 LTP 格式的同名文件，且包含 dep 和 sdp 任务。",
        ) from error

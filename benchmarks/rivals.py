"""What a user might deploy instead. Each takes raw strings and returns labels."""

import tempfile
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

import fasttext
import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC
from transformers import AutoTokenizer, BertConfig, BertForSequenceClassification

from recipes.corpora import Row
from seb_gcn.devices import mixed_precision
from seb_gcn.text.tokens import by_length
from seb_gcn.text.words import cut_words

type Predict = Callable[[Sequence[str]], Sequence[object]]
type Network = Callable[[np.ndarray, np.ndarray], np.ndarray]  # ids and mask to logits


class _Bert(torch.nn.Module):
    """Random weights: only its time counts."""

    def __init__(self, layers: int, attention: str) -> None:
        super().__init__()
        config = BertConfig(vocab_size=21128, num_hidden_layers=layers, num_labels=17)
        self.model = BertForSequenceClassification._from_config(
            config, attn_implementation=attention
        )

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        added = (1.0 - mask[:, None, None, :].float()) * -10000.0
        return self.model(ids, added).logits


def transformer(network: Network, batch_tokens: int) -> Predict:
    """Deploy a network well: a Rust tokenizer, and batches of like length, cut at 512 tokens."""
    tokenizer = AutoTokenizer.from_pretrained("google-bert/bert-base-chinese", do_lower_case=True)

    def predict(texts: Sequence[str]) -> list[int]:
        rows = tokenizer(list(texts), truncation=True, max_length=512)["input_ids"]
        labels = np.zeros(len(rows), int)
        for group in by_length(list(map(len, rows)), batch_tokens):
            ids = np.zeros((len(group), len(rows[group[-1]])), np.int64)
            for place, index in enumerate(group):
                ids[place, : len(rows[index])] = rows[index]
            labels[group] = network(ids, (ids > 0).astype(np.int64)).argmax(1)
        return labels.tolist()

    return predict


def torch_network(layers: int, device: torch.device) -> Network:
    """In fp32 on a CPU, and mixed precision on a GPU."""
    model = _Bert(layers, "sdpa").eval().to(device)

    @torch.inference_mode()
    def run(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        with mixed_precision(device) if device.type == "cuda" else torch.no_grad():
            return (
                model(*(torch.from_numpy(a).to(device) for a in (ids, mask))).float().cpu().numpy()
            )

    return run


def onnx_int8_network(layers: int) -> Network:
    example = torch.ones(2, 8, dtype=torch.int64)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        exported, fused, quantised = (str(Path(folder) / f"{step}.onnx") for step in range(3))
        torch.onnx.export(
            _Bert(layers, "eager").eval(),
            (example, example.clone()),
            exported,
            input_names=["ids", "mask"],
            dynamic_axes={name: {0: "texts", 1: "tokens"} for name in ("ids", "mask")},
            dynamo=False,
        )
        optimize_model(exported, "bert", num_heads=12, hidden_size=768).save_model_to_file(fused)
        quantize_dynamic(fused, quantised, extra_options={"DefaultTensorType": 1})
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        session = onnxruntime.InferenceSession(quantised, options)
    return lambda ids, mask: session.run(None, {"ids": ids, "mask": mask})[0]


def fast_text(rows: Sequence[Row]) -> Predict:
    """Character 1–3-grams."""

    def spaced(text: str) -> str:
        return " ".join("".join(text.split()))

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "train.txt"
        path.write_text(
            "".join(f"__label__{label} {spaced(text)}\n" for text, label in rows), "utf-8"
        )
        model = fasttext.train_supervised(str(path), wordNgrams=3, thread=1, verbose=0)
    return lambda texts: model.predict(list(map(spaced, texts)))[0]


def linear_svm(rows: Sequence[Row]) -> Predict:
    """TF-IDF of characters, character pairs and jieba's words."""
    features = make_union(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer=lambda text: [word for word, _ in cut_words(text)]),
    )
    return make_pipeline(features, LinearSVC()).fit(*zip(*rows, strict=True)).predict

"""Distil the compact encoder from bert-base-chinese. It sees text, and no labels."""

import logging
import string
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from recipes.command import recipe_arguments
from recipes.corpora import TRAINING, Corpora
from recipes.teacher import load_teacher, sample_sentences
from seb_gcn.devices import choose_device, fast_dtype, mixed_precision
from seb_gcn.disk import replacing
from seb_gcn.model.encoder import Encoder
from seb_gcn.text.normalise import normalise
from seb_gcn.text.tokens import Tokenizer, by_length
from seb_gcn.training.loop import run_steps
from seb_gcn.training.optimiser import Optimiser

VOCABULARY = 7000
STUDENT = {
    "model_type": "ernie",
    "vocab_size": VOCABULARY,
    "hidden_size": 256,
    "num_hidden_layers": 4,
    "num_attention_heads": 4,
    "intermediate_size": 512,
    "max_position_embeddings": 128,
    "hidden_dropout_prob": 0.0,
    "attention_probs_dropout_prob": 0.0,
}
log = logging.getLogger(__name__)


def cut_vocabulary(full: Tokenizer, sentences: list[list[str]], corpora: Corpora) -> list[str]:
    """Keep the tokens that news uses, and enough pieces to spell any Latin word or number."""
    seen: Counter[str] = Counter()
    for corpus in TRAINING:
        seen.update(normalise("".join(row.text[:300] for row in corpora.rows(corpus, "train")))[0])
    ids, _ = full.flat([word for words in sentences for word in words])
    counts = seen + Counter(full.vocabulary[number] for number in ids for _ in range(4))
    spelling = string.ascii_lowercase + string.digits
    needed = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *spelling]
    needed += [f"##{char}" for char in spelling]
    known = set(full.vocabulary)
    ranked = dict.fromkeys(needed + [token for token, _ in counts.most_common() if token in known])
    return list(ranked)[:VOCABULARY]


@torch.no_grad()
def teacher_states(
    teacher: torch.nn.Module, batches: list[tuple[torch.Tensor, torch.Tensor]], cache: Path
) -> list[torch.Tensor]:
    """Return the teacher's output for the real tokens of each batch, kept on disk in shards."""
    device = batches[0][0].device
    if fast_dtype(device) == torch.float32:  # int8 is half as fast again, and close enough
        scheme = torch.ao.quantization.per_channel_dynamic_qconfig
        teacher = torch.ao.quantization.quantize_dynamic(teacher, {torch.nn.Linear: scheme})
    states: list[torch.Tensor] = []
    for start in range(0, len(batches), 100):
        shard = cache / f"teacher-{start}.pt"
        if not shard.exists():
            log.info("teacher: batch %d of %d", start, len(batches))
            with mixed_precision(device):
                fresh = [
                    teacher(ids, mask).last_hidden_state[mask].half().cpu()
                    for ids, mask in batches[start : start + 100]
                ]
            with replacing(shard) as partial, partial.open("wb") as file:
                torch.save(fresh, file)
        states += torch.load(shard, weights_only=True)
    return states


@torch.no_grad()
def copy_embeddings(student: torch.nn.Module, teacher: torch.nn.Module, kept: torch.Tensor) -> None:
    """Start the student's embeddings as the principal components of the teacher's."""
    ours, theirs = (model.get_submodule("embeddings").state_dict() for model in (student, teacher))
    for name, rows in (("word", kept), ("position", slice(STUDENT["max_position_embeddings"]))):
        source = theirs[f"{name}_embeddings.weight"][rows]
        left, strengths, _ = torch.linalg.svd(source - source.mean(0), full_matrices=False)
        target = ours[f"{name}_embeddings.weight"]
        reduced = (left * strengths)[:, : target.shape[1]]
        # Positions have few components; a random rotation spreads them over all the dimensions.
        rotation = torch.linalg.qr(torch.randn(target.shape[1], target.shape[1]))[0]
        target.copy_(reduced @ rotation[: reduced.shape[1]].to(reduced.device))


def main() -> None:
    parser = recipe_arguments(__doc__)
    parser.add_argument("--characters", type=int, default=3_000_000)
    parser.add_argument("--epochs", type=int, default=5)
    options = parser.parse_args()
    device = choose_device(options.device)
    cache = options.cache / "encoder"
    cache.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)

    corpora, large = Corpora(options.data), load_teacher().to(device)
    teacher, numbers = large.transformer, {t: n for n, t in enumerate(large.tokenizer.vocabulary)}
    sentences = sample_sentences(corpora, options.characters)
    tokenizer = Tokenizer(cut_vocabulary(large.tokenizer, sentences, corpora))
    kept = torch.tensor([numbers[token] for token in tokenizer.vocabulary], device=device)
    groups = by_length([tokenizer.length(words) for words in sentences], 1024)
    batches = [tokenizer.pack([sentences[index] for index in group], device) for group in groups]
    log.info("%d sentences, %d tokens in the vocabulary", len(sentences), len(kept))

    states = teacher_states(teacher, [(kept[batch.ids], batch.mask) for batch in batches], cache)
    spread, centre = torch.std_mean(torch.cat(states[::20]).float().to(device), dim=0)

    student = Encoder({**STUDENT, "vocab_size": len(kept)}, tokenizer).to(device)
    copy_embeddings(student.transformer, teacher, kept)
    head = torch.nn.Linear(student.width, len(centre)).to(device)
    network = torch.nn.ModuleList([student, head])

    def loss_of(step: Sequence[int]) -> torch.Tensor:
        (index,) = step
        # A masked character must be worked out from its context, which the teacher saw whole.
        ids, mask, *_ = batches[index].hiding(0.05, tokenizer.masked)
        with mixed_precision(device):
            guess = head(student.transformer(ids, mask).last_hidden_state[mask]).float()
        return torch.nn.functional.mse_loss(guess, (states[index].to(device) - centre) / spread)

    shuffler = np.random.default_rng(0)
    steps = [[int(i)] for _ in range(options.epochs) for i in shuffler.permutation(len(batches))]
    optimiser = Optimiser([(network.parameters(), 1.5e-3)], device)
    run_steps(network, optimiser, steps, loss_of, cache / "student.pt")
    student.save(options.output / "encoder")


if __name__ == "__main__":
    main()

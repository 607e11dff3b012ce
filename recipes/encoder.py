"""Distil the compact encoder from bert-base-chinese. It sees text, and no labels."""

import logging
import string
from collections import Counter

import torch

from recipes.command import recipe_arguments
from recipes.corpora import TRAINING, Corpora
from recipes.distilling import distil, teacher_numbers
from recipes.teacher import load_teacher, sample_sentences
from seb_gcn.devices import choose_device
from seb_gcn.model.encoder import Encoder
from seb_gcn.text.normalise import normalise
from seb_gcn.text.tokens import Tokenizer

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

    corpora, teacher = Corpora(options.data), load_teacher().to(device)
    sentences = sample_sentences(corpora, options.characters)
    vocabulary = cut_vocabulary(teacher.tokenizer, sentences, corpora)
    log.info("%d sentences, %d tokens in the vocabulary", len(sentences), len(vocabulary))

    student = Encoder({**STUDENT, "vocab_size": len(vocabulary)}, Tokenizer(vocabulary)).to(device)
    copy_embeddings(student.transformer, teacher.transformer, teacher_numbers(student, teacher))
    distil(student, teacher, sentences, options.epochs, cache)
    student.save(options.output / "encoder")


if __name__ == "__main__":
    main()

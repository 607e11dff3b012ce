"""The large model that the compact ones learn from, and the news sentences that it reads."""

import random

from transformers import AutoModel, AutoTokenizer

from recipes.corpora import Corpora
from seb_gcn.devices import ATTENTION
from seb_gcn.model.encoder import Encoder
from seb_gcn.text.document import read_sentence
from seb_gcn.text.sentences import split_sentences
from seb_gcn.text.tokens import Tokenizer

TEACHER = "google-bert/bert-base-chinese"
LAYERS = 8  # of its 12, to save a third of the time
# Each corpus's share of the characters that the teacher reads.
SHARES = {
    "thucnews-titles": 0.22,
    "toutiao": 0.16,
    "nlpcc2017": 0.12,
    "thucnews-articles": 0.12,
    "sohu-articles": 0.10,
    "chinanews": 0.12,
    "taiwan-2026": 0.16,
}


def load_teacher() -> Encoder:
    numbers = AutoTokenizer.from_pretrained(TEACHER).get_vocab()
    config = {
        "model_type": "bert",
        "vocab_size": len(numbers),
        "num_hidden_layers": LAYERS,
        "hidden_dropout_prob": 0.0,
        "attention_probs_dropout_prob": 0.0,
    }
    teacher = Encoder(config, Tokenizer(sorted(numbers, key=numbers.get)))
    teacher.transformer = AutoModel.from_pretrained(
        TEACHER, num_hidden_layers=LAYERS, add_pooling_layer=False, attn_implementation=ATTENTION
    )
    return teacher.eval()


def sample_sentences(corpora: Corpora, characters: int) -> list[list[str]]:
    """Return a sample of the training corpora's sentences, as jieba's words."""
    sample: list[list[str]] = []
    for corpus, share in SHARES.items():
        texts = [row.text for row in corpora.rows(corpus, "train")]
        spans = [(text, span) for text in texts for span in split_sentences(text)]
        random.Random(0).shuffle(spans)
        left = characters * share
        for text, (start, end) in spans:
            if left > 0 and end - start >= 6 and text[start:end] not in corpora.held_out:
                sample.append(read_sentence(text, (start, end)).words)
                left -= end - start
    return sample

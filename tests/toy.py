"""Model-written stand-ins: a toy corpus, and networks small enough to train in a test."""

import random
import string

import torch

from recipes.parser import new_parser
from seb_gcn.model.encoder import Encoder
from seb_gcn.text.document import read_document
from seb_gcn.text.tokens import Tokenizer
from seb_gcn.training.examples import Example
from seb_gcn.training.fit import Training, new_network

WORDS = {
    "体育": ["足球", "比赛", "冠军", "球队", "教练", "联赛"],
    "财经": ["股票", "银行", "利率", "基金", "上涨", "市场"],
}
SPORT, FINANCE = "球队教练赢得足球联赛冠军", "银行利率上涨影响基金市场"
RELATIONS = {"dep": ["HED", "SBV", "VOB"], "sdp": ["Root", "AGT", "PAT", "mPUNC"]}
TRAINING = Training(epochs=24, batch=16, encoder_rate=3e-3, rate=5e-3)


def headlines(count, seed=0):
    draw = random.Random(seed)
    labels = [draw.choice(list(WORDS)) for _ in range(count)]
    return [("".join(draw.choices(WORDS[label], k=draw.randint(3, 7))), label) for label in labels]


def encoder():
    torch.manual_seed(0)
    characters = sorted(set("".join(word for words in WORDS.values() for word in words)))
    letters = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *characters]
    config = {
        "model_type": "ernie",
        "vocab_size": len(vocabulary),
        "hidden_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "intermediate_size": 32,
        "max_position_embeddings": 128,
    }
    return Encoder(config, Tokenizer(vocabulary))


def parser():
    return new_parser(encoder(), RELATIONS).eval()


def untrained(device):
    reader = parser().to(device)
    examples = [
        Example(read_document(text, 100), (list(WORDS).index(label),))
        for text, label in headlines(96)
    ]
    reader.parse([sentence for example in examples for sentence in example.document.sentences])
    return new_network(encoder(), examples, len(WORDS), TRAINING).to(device), reader, examples

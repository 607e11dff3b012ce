import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some
from sklearn.feature_extraction.text import TfidfVectorizer

from seb_gcn.graphs.terms import count_terms
from seb_gcn.model.lexicon import tf_idf
from seb_gcn.parts import EVERYTHING, GRAPHS
from seb_gcn.text.document import Document, Sentence, read_document
from seb_gcn.training.blend import add_lexicon, weigh_lexicon
from seb_gcn.training.examples import Example
from seb_gcn.training.lexicon import Terms
from seb_gcn.training.measure import is_right, logits_at, logits_of
from tests import toy

WORDS = some.lists(some.sampled_from(["足球", "赛", "ab", "😀"]), min_size=1, max_size=5)


@given(some.lists(some.lists(WORDS, min_size=1, max_size=3), min_size=1, max_size=4))
def test_features_are_scikit_learns_tf_idf_of_words_and_runs(texts):
    def terms(sentences):
        joined = ["".join(words) for words in sentences]
        runs = [t[at : at + n] for t in joined for n in (1, 2, 3) for at in range(len(t) - n + 1)]
        return [f"word {word}" for words in sentences for word in words] + runs

    theirs = TfidfVectorizer(analyzer=terms, sublinear_tf=True, smooth_idf=False).fit_transform(
        texts
    )
    documents = [Document("", [Sentence(words, []) for words in text], []) for text in texts]
    counted = count_terms(documents, "cooccurrence")
    hashes, spread = np.unique(counted[1], return_counts=True)
    ours = tf_idf(counted, len(texts), hashes, 1 + np.log(len(texts) / spread))
    assert (ours @ ours.T).toarray() == pytest.approx((theirs @ theirs.T).toarray(), abs=1e-5)


def test_a_small_lexicon_keeps_the_telling_terms():
    examples = [
        Example(read_document(f"今日消息{text}", 100), (list(toy.WORDS).index(label),))
        for text, label in toy.headlines(200)
    ]
    terms = Terms(examples, ["cooccurrence"], 2)
    lexicon = terms.fit(terms.most_telling(30))
    votes = lexicon.votes([example.document for example in examples], "cooccurrence")
    assert len(lexicon.hashes) == 30 and is_right(votes, examples).mean() > 0.95


def test_the_lexicon_speaks_through_the_graphs_and_is_hushed_where_dev_rows_dispute_it():
    network, _, examples = toy.untrained("cpu")
    settings = [EVERYTHING, EVERYTHING - set(GRAPHS)]
    before = logits_at(network.eval(), examples, settings)
    add_lexicon(network, examples, toy.TRAINING)
    after = logits_at(network, examples, settings)
    assert is_right(after[0], examples).all() and after[1].equal(before[1])
    flipped = [Example(each.document, (1 - each.labels[0],)) for each in examples]
    weigh_lexicon(network, flipped, EVERYTHING)
    assert (logits_of(network, examples) - before[0]).norm() < (after[0] - before[0]).norm() / 2

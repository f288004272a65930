"""The embedder's vocabulary and its word2vec vectors."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from gensim.models import Word2Vec
from numpy.typing import NDArray

from sayso.methods.conditions.sequences import CLASS_WORDS, UNKNOWN

RARE = 5
"""A stem that occurs this often or less is unknown."""

# Gensim's five passes suit millions of words. On a labelled set they leave all vectors nearly
# parallel, so a small corpus is read more often.
_WORDS_TO_READ = 5_000_000
_FEWEST_PASSES, _MOST_PASSES = 5, 50


def embed(
    sentences: Sequence[Sequence[str]], size: int, seed: int
) -> tuple[list[str], NDArray[np.float32]]:
    """The vocabulary, class words first, and a vector for each entry."""
    counts = Counter(stem for stems in sentences for stem in stems)
    common = (stem for stem, times in counts.most_common() if times > RARE)
    known = dict.fromkeys([*CLASS_WORDS, *common])
    corpus = [[stem if stem in known else UNKNOWN for stem in stems] for stems in sentences]
    # A class word needs a vector even if the text has none of its class. Several workers would
    # make the vectors differ from run to run.
    corpus += [[word] for word in CLASS_WORDS]
    passes = min(max(_WORDS_TO_READ // (counts.total() + 1), _FEWEST_PASSES), _MOST_PASSES)
    model = Word2Vec(
        corpus, vector_size=size, min_count=1, epochs=passes, workers=1, seed=seed % 2**32
    )
    return list(known), model.wv[list(known)]

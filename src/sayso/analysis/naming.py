"""Choosing the real phrase that stands for a group."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sayso.analysis.lexicon import folded, keyed_list, words_of
from sayso.analysis.meaning import Meanings
from sayso.analysis.vectors import Ints, unit

_FEWEST_WORDS = 3
_MOST_WORDS = 7
_SAID_BY_ENOUGH = 0.42


def by_typicality(
    texts: Sequence[str], langs: Sequence[str], meanings: Meanings, places: Ints
) -> list[int]:
    """The order of the texts, which are the phrases at `places`, with the best name first.

    A good name means what the group means, is worded as others word it, and is short but whole.
    """
    vectors = meanings.phrase_vectors(places)
    nearness = vectors @ unit(vectors.sum(0))
    senses = meanings.senses_of(places)
    sense_counts = Counter(sense for each in senses for sense in each)
    words = [words_of(text) for text in texts]
    pairs = [{*pairwise(["", *each, ""])} for each in words]
    pair_counts = Counter(pair for each in pairs for pair in each)
    word_counts = Counter(word for each in words for word in set(each))
    lang_counts, text_counts = Counter(langs), Counter(texts)
    scale = math.log(len(texts) + 1)

    def merit(at: int) -> tuple[float, str]:
        length = len(words[at])
        usual = (
            math.fsum(math.log(pair_counts[pair]) for pair in pairs[at]) / len(pairs[at]) / scale
        )
        shares = np.array([sense_counts[sense] - 1 for sense in senses[at]]) / len(texts)
        # A name must not claim what most members do not say.
        overreach = ((shares < _SAID_BY_ENOUGH) & ~meanings.is_vague[senses[at]]).sum()
        own_words = sum(word_counts[word] < 0.03 * len(texts) + 1 for word in words[at])
        score = (
            nearness[at]
            + 0.35 * usual
            + 0.4 * (np.minimum(shares, 0.6) - 0.2).sum()
            - 0.12 * overreach
            - 0.15 * _is_cut_short(texts[at], words[at], langs[at])
            + 0.1 * text_counts[texts[at]] / len(texts)
            + 0.2 * lang_counts[langs[at]] / len(texts)
            - 0.09 * max(_FEWEST_WORDS - length, 0)
            - 0.025 * max(length - _MOST_WORDS, 0)
            - 0.06 * own_words**0.5
            - 0.12 * any(map(str.isdigit, texts[at]))
            - 0.05 * texts[at].isupper()
        )
        return -round(float(score), 4), texts[at]

    return sorted(range(len(texts)), key=merit)


def _is_cut_short(text: str, words: list[str], lang: str) -> bool:
    dangles = bool(words) and folded(words[-1]) in keyed_list(lang, "roles")["dangling"]
    return dangles or text.count("(") != text.count(")")

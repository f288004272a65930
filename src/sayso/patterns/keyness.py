"""Key terms: the words and set phrases that a collection uses far more than its language does."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import Stemmer
import wordfreq

from sayso.patterns.clauses import Term
from sayso.patterns.matching import Run
from sayso.patterns.tokens import Collection, Flags, Ints, function_words
from sayso.text.wordlists import word_list

_LONGEST_TERM = 4
_CANDIDATES_A_LENGTH = 300
# The reference lists words down to one in a million.
_UNLISTED_FREQUENCY = 5e-7
# A run is a set phrase if it takes this share of its rarer end's uses, and a tenth as much
# of its commoner end's.
_COHESION = 0.3
# There are no general counts of phrases, so this share of the rarest word's stands in.
_PHRASE_SHARE = 0.2
_LEAST_RATIO = 3
_NOUN_LIKE = 0.25


@dataclass(frozen=True, slots=True)
class KeyTerm:
    words: Term
    lang: str
    count: int
    keyness: float


def key_terms(collection: Collection, fewest: int) -> list[KeyTerm]:
    """Those that occur `fewest` times or more, most key first.

    Keyness is the log-likelihood ratio of a term's count against general language. It is scaled
    down for terms that seldom stand as a noun phrase, since "great" is frequent but no topic.
    """
    lang, words, text = collection.lang, collection.words, collection.text
    reference = wordfreq.get_frequency_dict(lang, "small")
    total = np.count_nonzero(text)
    function = function_words(lang)
    is_content = np.array([len(w) > 1 and w[0].isalpha() and w not in function for w in words])
    introduces = np.isin(words, word_list(__package__, lang, "introducers"))
    links = np.isin(words, word_list(__package__, lang, "linkers"))
    uses = np.bincount(text, minlength=len(words))
    inside_longer: Counter[Run] = Counter()
    found = []
    for length in range(_LONGEST_TERM, 0, -1):
        for run, starts in _frequent_runs(text, length, is_content & (uses >= fewest), links):
            count = len(starts) - inside_longer[run]
            rarer, commoner = sorted((uses[run[0]], uses[run[-1]]))
            is_set = len(starts) >= _COHESION * max(rarer, commoner / 10)
            if count < fewest or not is_set:
                continue
            term = tuple(words[each] for each in run)
            expected = total * _general_frequency(term, reference)
            alone = introduces[text[starts - 1]] & ~is_content[text[starts + length]]
            weight = min(1.0, float(alone.mean()) / _NOUN_LIKE)
            if count > _LEAST_RATIO * expected and weight:
                keyness = 2 * (count * math.log(count / expected) - count + expected)
                found.append(KeyTerm(term, lang, len(starts), weight * keyness))
                for first, last in combinations(range(length + 1), 2):
                    inside_longer[run[first:last]] += count
    return _one_for_each_stem(sorted(found, key=lambda term: (-term.keyness, term.words)), lang)


def _one_for_each_stem(terms: list[KeyTerm], lang: str) -> list[KeyTerm]:
    """Beside "room", another topic is of more use than "rooms"."""
    stemmer, best = Stemmer.Stemmer(lang), dict[Term, KeyTerm]()
    for term in terms:
        best.setdefault(tuple(stemmer.stemWords(term.words)), term)
    return list(best.values())


def _general_frequency(term: Term, reference: Mapping[str, float]) -> float:
    rarest = min(reference.get(word.rstrip("'"), _UNLISTED_FREQUENCY) for word in term)
    return rarest * (_PHRASE_SHARE if len(term) > 1 else 1)


def _frequent_runs(
    text: Ints, length: int, may_end: Flags, links: Flags
) -> Iterator[tuple[Run, Ints]]:
    """The commonest runs with a content word at each end, and where each starts."""
    starts = np.flatnonzero(may_end[text])
    keys = text[starts].astype(np.int64)
    for step in range(1, length):
        following = text[starts + step]
        fits = (may_end if step == length - 1 else may_end | links)[following]
        starts, keys = starts[fits], keys[fits] * len(may_end) + following[fits]
        keys = np.unique(keys, return_inverse=True)[1]
    counts = np.bincount(keys)
    for key in np.argsort(-counts, kind="stable")[:_CANDIDATES_A_LENGTH]:
        if counts[key]:
            places = starts[keys == key]
            yield tuple(text[places[0] : places[0] + length].tolist()), places

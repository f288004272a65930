"""Text segments as tf-idf vectors of their function words."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.validation import check_is_fitted

from sayso.methods.parsing import Parse, Parser, parser
from sayso.methods.verdicts import plain

FUNCTION_TAGS = ("CC", "DT", "EX", "IN", "MD", "PDT", "RP", "TO", "WDT", "WP", "WP$", "WRB")
ANY_CAUSATIVE = "any causative"

_OPEN_CLASSES = {"VB": "verb", "NN": "noun"}
_PROPER_NOUNS = ("NNP", "NNPS")
_FEWEST_SEGMENTS = 3


class FunctionWords(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Each word's count in a segment, times the base-10 logarithm of its inverse frequency.

    A segment is a string, or a `Parse` to spare tagging it again. The words are those with one
    of `tags`, or all of them if that is None. `causatives` adds that many verbs and nouns, those
    most tied to the true label, each as a feature and all of them as one more.
    """

    def __init__(self, tags: Collection[str] | None = FUNCTION_TAGS, causatives: int = 0) -> None:
        self.tags = tags
        self.causatives = causatives

    def fit(self, X: Iterable[str | Parse], y: ArrayLike | None = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(
        self, X: Iterable[str | Parse], y: ArrayLike | None = None
    ) -> sparse.csr_array:
        parses = self._parses(X)
        self.causatives_ = _causatives(parses, y, self.causatives) if self.causatives else []
        segments = Counter(term for terms in self._terms(parses) for term in set(terms))
        if not segments:
            raise ValueError("no segment holds a function word.")
        self.idf_ = {
            term: float(np.log10(len(parses) / segments[term])) for term in sorted(segments)
        }
        return self.transform(parses)

    def transform(self, X: Iterable[str | Parse]) -> sparse.csr_array:
        check_is_fitted(self)
        counter = CountVectorizer(analyzer=iter, vocabulary=list(self.idf_))
        counts = sparse.csr_array(counter.transform(self._terms(self._parses(X))), dtype=float)
        counts.data *= np.fromiter(self.idf_.values(), float)[counts.indices]
        return counts

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        return np.array(list(self.idf_), dtype=object)

    def parser(self) -> Parser:
        return parser(lemmas=bool(self.causatives), dependencies=False)

    def _parses(self, segments: Iterable[str | Parse]) -> list[Parse]:
        if isinstance(segments, str):
            raise ValueError("expected many segments and got one string. Put it in a list.")
        listed = list(segments)
        texts = [plain(each) for each in listed if not isinstance(each, Parse)]
        tagged = self.parser()(texts)
        return [each if isinstance(each, Parse) else next(tagged) for each in listed]

    def _terms(self, parses: list[Parse]) -> Iterable[list[str]]:
        tags, causatives = self.tags and frozenset(self.tags), frozenset(self.causatives_)
        for parse in parses:
            pairs = zip(parse.words, parse.tags, strict=True)
            terms = [word.lower() for word, tag in pairs if tags is None or tag in tags]
            if causatives:
                found = [term for term in _verbs_and_nouns(parse) if term in causatives]
                terms += found + [ANY_CAUSATIVE] * len(found)
            yield terms


def _verbs_and_nouns(parse: Parse) -> list[str]:
    return [
        f"{lemma.lower()} ({_OPEN_CLASSES[tag[:2]]})"
        for lemma, tag in zip(parse.lemmas, parse.tags, strict=True)
        if tag[:2] in _OPEN_CLASSES and tag not in _PROPER_NOUNS
    ]


def _causatives(parses: list[Parse], labels: ArrayLike | None, most: int) -> list[str]:
    """The verbs and nouns that correlate best with a true label, best first."""
    if labels is None:
        raise ValueError("causatives are learnt from labels. Pass y to fit.")
    holds = np.asarray(labels) == np.unique(labels)[-1]
    terms = [set(_verbs_and_nouns(parse)) for parse in parses]
    anywhere = Counter(term for each in terms for term in each)
    in_reasons = Counter(
        term for each, why in zip(terms, holds, strict=True) if why for term in each
    )
    share = holds.mean()
    correlations = {
        term: (times - share * anywhere[term])
        / (anywhere[term] * (len(parses) - anywhere[term]) + 1) ** 0.5
        for term, times in in_reasons.items()
        if times >= _FEWEST_SEGMENTS and times > share * anywhere[term]
    }
    return sorted(correlations, key=lambda term: (-correlations[term], term))[:most]

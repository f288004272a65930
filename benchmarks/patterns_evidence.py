"""A sweep of ADIOS's parameters, and a comparison with n-grams and distributional word classes.

python benchmarks/patterns_evidence.py CORPORA

Patterns are learned on 3,000 texts of each corpus, and each term's best ten are judged on the
next 3,000. Needs scikit-learn, and spaCy with en_core_web_sm to tell parts of speech.
"""

import gzip
import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, product
from pathlib import Path
from statistics import mean

import numpy as np
import spacy
from scipy.sparse import coo_array
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.preprocessing import normalize

from sayso.patterns.clauses import Clauses
from sayso.patterns.reading import read
from sayso.patterns.results import Pattern
from sayso.patterns.settings import Regime
from sayso.patterns.survey import find_patterns
from sayso.patterns.tokens import function_words

TEXTS, BEST, NEIGHBOURS, CLASS_SIZE, FEWEST_USES = 3000, 10, 10, 5, 3
TERMS = {
    "reviews-en-hotels-datafiniti": ["room", "staff"],
    "reviews-en-clothing": ["dress", "fabric"],
    "reviews-en-zomato": ["food", "service"],
    "climate-tweets": ["global warming"],
}
SWEEP = [
    *({"window": size, "alpha": alpha} for size, alpha in product((3, 4, 5), (0.01, 0.1))),
    {"eta": 0.6},
    {"omega": 1.0},
    {"mode": "b"},
]
FUNCTION_WORDS = function_words("en")
Words = tuple[str, ...]


class Case:
    """One term in one corpus."""

    def __init__(self, texts: list[str], term: str, tagger: spacy.Language) -> None:
        self.texts, self.term, self.joined = texts[:TEXTS], term, term.replace(" ", "_")
        self.seen, self.unseen = map(self._clauses, (self.texts, texts[TEXTS : 2 * TEXTS]))
        tags: dict[str, Counter[str]] = defaultdict(Counter)
        for clause in tagger.pipe(" ".join(each).replace("_", " ") for each in self.seen):
            for token in clause:
                tags[token.text][token.pos_] += 1
        self.tags = {word: counts.most_common(1)[0][0] for word, counts in tags.items()}

    def _clauses(self, texts: list[str]) -> list[Words]:
        collection = read(texts, [self.term], "en").collections["en"]
        clauses = Clauses.around(collection, tuple(self.term.split())).without_copies()
        return [tuple(clauses.words[n] for n in each) for each in clauses.text.sentences()]

    def patterns(self, changes: dict) -> tuple[Pattern, ...]:
        regime = Regime(**changes)
        survey = find_patterns(self.texts, self.term, regime=regime, lang="en", examples=0)
        return survey.terms[0].patterns[:BEST] if survey.terms else ()

    def n_grams(self, clause: Words) -> set[Words]:
        """Those with the term and a content word."""
        runs = (clause[a:b] for a, b in combinations(range(len(clause) + 1), 2) if b - a <= 10)
        return {
            run for run in runs if self.joined in run and {*run} - FUNCTION_WORDS - {self.joined}
        }

    def wordings(self, patterns: Iterable[Pattern]) -> set[Words]:
        return {
            tuple(" ".join(each.text for each in way).replace(self.term, self.joined).split())
            for pattern in patterns
            for way in product(*pattern.parts)
        }

    def reach(self, wordings: set[Words]) -> tuple[float, float]:
        """The share of unseen clauses that match, and the words in their longest match."""
        hits = (self.n_grams(clause) & wordings for clause in self.unseen)
        lengths = [max(map(len, each)) for each in hits if each]
        return len(lengths) / len(self.unseen), mean(lengths or [0])

    def same_tag(self, pairs: Iterable[tuple[str, str]]) -> list[bool]:
        return [self.tags[a] == self.tags[b] for a, b in pairs if {a, b} <= self.tags.keys()]


def slots(patterns: Iterable[Pattern]) -> Iterator[list[str]]:
    """The one-word content alternatives of each part that has several."""
    for part in (part for pattern in patterns for part in pattern.parts):
        words = [each.text for each in part if each.text.isalpha()]
        if len(words := [word for word in words if word not in FUNCTION_WORDS]) > 1:
            yield words


def pairs(groups: Iterable[list[str]]) -> list[tuple[str, str]]:
    return [pair for group in groups for pair in combinations(group, 2)]


def word_vectors(clauses: list[Words]) -> tuple[list[str], np.ndarray]:
    """Positive mutual information with the two words on each side, reduced to 50 dimensions."""
    uses = Counter(word for clause in clauses for word in clause)
    words = [word for word, n in uses.items() if n >= FEWEST_USES and word not in FUNCTION_WORDS]
    rows, columns = {word: n for n, word in enumerate(words)}, {}
    cells = [
        (rows[word], columns.setdefault((step, clause[at + step]), len(columns)))
        for clause in clauses
        for (at, word), step in product(enumerate(clause), (-2, -1, 1, 2))
        if word in rows and 0 <= at + step < len(clause)
    ]
    counts = coo_array((np.ones(len(cells)), np.transpose(cells)), (len(rows), len(columns)))
    counts.sum_duplicates()
    expected = counts.sum(1)[counts.row] * counts.sum(0)[counts.col] / counts.sum()
    counts.data = np.log(counts.data / expected).clip(0)
    return words, normalize(TruncatedSVD(50, random_state=0).fit_transform(counts.tocsr()))


def sweep(cases: list[Case]) -> None:
    print("| setting | with a content slot | coverage | words a match | same part of speech |")
    for changes in SWEEP:
        found = [(case, case.patterns(changes)) for case in cases]
        slotted = mean(sum(any(slots([each])) for each in best) for _, best in found)
        coverage, length = np.mean([case.reach(case.wordings(best)) for case, best in found], 0)
        alike = mean(same for case, best in found for same in case.same_tag(pairs(slots(best))))
        print(f"| {changes} | {slotted:.1f} | {coverage:.2f} | {length:.1f} | {alike:.2f} |")


def compare(cases: list[Case]) -> None:
    figures: dict[str, list] = defaultdict(list)
    for case in cases:
        best = case.patterns({})
        counts = Counter(run for clause in case.seen for run in sorted(case.n_grams(clause)))
        attested = case.wordings(best) & counts.keys()
        commonest = [run for run, _ in counts.most_common(max(BEST, len(attested)))]
        figures["ten patterns: coverage, words"].append(case.reach(case.wordings(best)))
        figures["ten n-grams: coverage, words"].append(case.reach({*commonest[:BEST]}))
        figures["as many n-grams as wordings: coverage, words"].append(case.reach({*commonest}))
        figures["wordings in ten patterns"].append(len(attested))
        figures["wordings that are among those n-grams"] += [each in commonest for each in attested]

        words, vectors = word_vectors(case.seen)
        labels = KMeans(len(words) // CLASS_SIZE, random_state=0).fit_predict(vectors)
        classes = [np.array(words)[labels == label].tolist() for label in set(labels)]
        nearest = np.argsort(-vectors @ vectors.T)[:, 1 : NEIGHBOURS + 1]
        near = {(words[a], words[b]) for a, row in enumerate(nearest) for b in row}
        mates = pairs(slots(best))
        for name, some in (("slots", mates), ("classes", pairs(classes)), ("any", pairs([words]))):
            figures[f"pairs in {name}: same part of speech"] += case.same_tag(some)
            figures[f"pairs in {name}: distributional neighbours"] += [
                (a, b) in near or (b, a) in near for a, b in some if a in words and b in words
            ]
    for name, values in figures.items():
        print(f"{name}: {np.mean(values, axis=0).round(2)}")


def main(corpora: Path) -> None:
    tagger, cases = spacy.load("en_core_web_sm", exclude=["parser", "ner", "lemmatizer"]), []
    for name, terms in TERMS.items():
        with gzip.open(corpora / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            texts = random.Random(0).sample([json.loads(line)["text"] for line in lines], 2 * TEXTS)
        cases += [Case(texts, term, tagger) for term in terms]
    print(", ".join(f"{case.term}: {len(case.seen):,} clauses" for case in cases))
    sweep(cases)
    compare(cases)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""MRR@10 of `sayso why`, beside BM25 over sentences.

python benchmarks/why.py DATA [--fit]

Every context of a set is pooled as its corpus, and the sentence that holds the start of the answer
is gold. The review questions in why_questions.jsonl are model-written; each corpus that they cite
adds 300 other reviews to their pool. `--fit` prints ranking weights fitted to questions-reddit and
the review questions' dev half, and what each of those scores under five-fold cross-validation.
"""

import argparse
import gzip
import json
import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sayso.analysis.lexicon import stem, words_of
from sayso.analysis.why.answers import Answerer
from sayso.analysis.why.ranking import WEIGHTS
from sayso.mining.miner import split_document
from sayso.records import Document

OTHER_REVIEWS = 300
FOLDS = 5
Place = tuple[Any, int, int]


class Asked(NamedTuple):
    question: str
    doc: Any
    offset: int

    def is_answered_by(self, place: Place) -> bool:
        return place[0] == self.doc and place[1] <= self.offset < place[2]


def rows(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [*map(json.loads, lines)]


def question_sets(data: Path) -> Iterator[tuple[str, list[Document], list[Asked]]]:
    for name in ("questions-reddit", "questions-squad-it"):
        given = rows(data / "reasons" / f"{name}.jsonl.gz")
        ids = {context: at for at, context in enumerate(dict.fromkeys(r["context"] for r in given))}
        asked = [Asked(r["question"], ids[r["context"]], r["answer_start"]) for r in given]
        yield name, [Document(context, at) for context, at in ids.items()], asked
    written = rows(Path(__file__).with_name("why_questions.jsonl"))
    cited, pool = {row["doc"] for row in written}, {}
    for corpus in dict.fromkeys(row["corpus"] for row in written):
        reviews = rows(data / "corpora" / f"{corpus}.jsonl.gz")
        chosen = [each for each in reviews if each["id"] in cited]
        for each in chosen + random.Random(0).sample(reviews, OTHER_REVIEWS):
            pool[each["id"]] = Document(each["text"], each["id"])
    for split in ("dev", "test"):
        half = [row for row in written if row["split"] == split]
        asked = [Asked(row["question"], row["doc"], row["answer_start"]) for row in half]
        yield f"reviews-{split}", list(pool.values()), asked


def bm25(documents: list[Document]) -> Callable[[str], list[Place]]:
    """Okapi BM25 over stemmed sentences, with k1 = 1.2 and b = 0.75."""
    places, lengths, postings = [], [], defaultdict(list)
    for source in map(split_document, documents):
        for sentence in source.sentences:
            stems = [stem(word, source.lang) for word in words_of(sentence.text)]
            for root, count in Counter(stems).items():
                postings[root].append((len(places), count))
            places.append((source.document.id, sentence.start, sentence.end))
            lengths.append(len(stems))
    damping = 1.2 * (0.25 + 0.75 * np.array(lengths) / np.mean(lengths))

    def search(question: str) -> list[Place]:
        lang, scores = split_document(Document(question)).lang, np.zeros(len(places))
        for root in {stem(word, lang) for word in words_of(question)} & postings.keys():
            at, counts = np.array(postings[root]).T
            rarity = math.log(1 + (len(places) - len(at) + 0.5) / (len(at) + 0.5))
            scores[at] += rarity * counts / (counts + damping[at])
        return [places[at] for at in np.argsort(-scores)[:10]]

    return search


def reciprocal_rank(asked: Asked, ranked: list[Place]) -> float:
    ranks = (rank for rank, place in enumerate(ranked[:10], 1) if asked.is_answered_by(place))
    return 1 / next(ranks, math.inf)


def fitted(examples: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Newton's method on a softmax over each question's candidates, with a little ridge."""
    weights, ridge = np.zeros(len(WEIGHTS)), 0.1
    for _ in range(25):
        slope, curve = ridge * weights, ridge * np.eye(len(weights))
        for features, gold in (each for each in examples if each[1].any()):
            chances = np.exp((scores := features @ weights) - scores.max())
            chances /= chances.sum()
            centred = features - chances @ features
            slope -= centred[gold.argmax()]
            curve += centred.T @ (centred * chances[:, None])
        weights -= 0.5 * np.linalg.solve(curve, slope)
    return weights


def fit(sets: dict[str, tuple[Answerer, list[Asked]]]) -> None:
    examples, labels = [], []
    for name in ("questions-reddit", "reviews-dev"):
        answerer, questions = sets[name]
        for asked in questions:
            found = answerer.weigh(asked.question, 30)[1]
            places = [
                (p.source.document.id, p.sentence.start, p.sentence.end) for p in found.passages
            ]
            examples.append((found.features, np.array([*map(asked.is_answered_by, places)], bool)))
            # Questions on one document share a fold.
            labels.append((name, sum(str(asked.doc).encode()) % FOLDS))
    held_out = defaultdict(list)
    for fold in range(FOLDS):
        weights = fitted([each for each, (_, f) in zip(examples, labels, strict=True) if f != fold])
        for (features, gold), (name, its_fold) in zip(examples, labels, strict=True):
            if its_fold == fold:
                hits = np.flatnonzero(gold[np.argsort(-features @ weights)[:10]])
                held_out[name].append(1 / (hits[0] + 1) if len(hits) else 0)
    for name, values in held_out.items():
        print(f"{name}: cross-validated MRR@10 {np.mean(values):.3f}")
    print(json.dumps(dict(zip(WEIGHTS, fitted(examples).round(1).tolist(), strict=True)), indent=4))


def score(sets: dict[str, tuple[Answerer, list[Asked]]], pools: dict[str, list[Document]]) -> None:
    print(f"{'set':20}{'questions':>10}{'sayso':>8}{'±95%':>7}{'BM25':>7}{'no answer':>11}")
    for name, (answerer, questions) in sets.items():
        search = bm25(pools[name])
        given = [[(a.doc, a.start, a.end) for a in answerer(each.question)] for each in questions]
        ours = [*map(reciprocal_rank, questions, given)]
        theirs = [reciprocal_rank(each, search(each.question)) for each in questions]
        margin = 1.96 * np.std(ours) / len(ours) ** 0.5
        print(
            f"{name:20}{len(ours):10}{np.mean(ours):8.3f}{margin:7.2f}{np.mean(theirs):7.3f}"
            f"{sum(not each for each in given):11}"
        )
    for asked_of, pool in (
        ("questions-reddit", "reviews-dev"),
        ("reviews-dev", "questions-reddit"),
    ):
        refused = [not sets[pool][0](each.question) for each in sets[asked_of][1]]
        print(f"{asked_of} put to the {pool} pool: {np.mean(refused):.0%} get no answer")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    loaded = list(question_sets(arguments.data))
    sets = {name: (Answerer(pool), asked) for name, pool, asked in loaded}
    if arguments.fit:
        fit(sets)
    else:
        score(sets, {name: pool for name, pool, _ in loaded})


if __name__ == "__main__":
    main()

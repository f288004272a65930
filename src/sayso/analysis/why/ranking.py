"""Scoring sentences as answers: does one speak of the thing asked, and does it explain it?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sayso.analysis.vectors import Floats, Ints, unit
from sayso.analysis.why.index import likeness
from sayso.analysis.why.passages import Passage, Reader
from sayso.records import Finding

# Fitted by `benchmarks/why.py --fit`, and rounded. "Cover" is the share of the question, by the
# rarity of its words, that a text holds. "Gist" is the cosine of summed word vectors.
WEIGHTS = {
    "cover": 0.9,
    "cover with the sentence before": 2.0,
    "cover with the sentence after": 0.9,
    "document's cover": 0.5,
    "document's exact cover": 1.5,
    "document's length": -1.7,
    "word pairs": 1.2,
    "cue": 0.4,
    "asks": -0.7,
    "same tone": 1.0,
    "first": -0.4,
    "gist": 1.3,
    "document's gist": 2.4,
    "best in its document": 0.2,
    "follows the best": 0.7,
    "document's evidence": 6.2,
    "repeats": 0.7,
    "only restates": -3.7,
    "length": 0.4,
    "gives a reason": 0.6,
    "claim's cover": 2.4,
    "reason's cover": -0.7,
}
_FROM_MINING = 3


@dataclass(frozen=True)
class Question:
    """`weights` sum to 1, and summed to `information` before that. `tone` is 1, 0 or -1."""

    concepts: Ints
    weights: Floats
    information: float
    tone: int
    gist: Floats


@dataclass(frozen=True)
class Candidates:
    """`features` has a row for each passage and a column for each of the `WEIGHTS`."""

    passages: list[Passage]
    features: Floats

    @property
    def scores(self) -> Floats:
        # Rounded, so that like sentences tie and keep their input order.
        return (self.features @ np.array([*WEIGHTS.values()], np.float32)).round(3)

    def feature(self, name: str) -> Floats:
        return self.features[:, [*WEIGHTS].index(name)]


def candidates(question: Question, places: list[int], reader: Reader, most: int) -> Candidates:
    """The `most` promising sentences of these documents. Only those are mined for reasons."""
    documents = [each for each in reader.passages(places) if each]
    if not documents:
        return Candidates([], np.zeros((0, len(WEIGHTS)), np.float32))
    found = _before_mining(question, documents, reader)
    best = np.argsort(-found.scores, kind="stable")[:most]
    passages, features = [found.passages[at] for at in best], found.features[best]
    reader.mine(passages)
    features[:, -_FROM_MINING:] = _from_mining(question, passages, reader)
    return Candidates(passages, features)


def best_reason(question: Question, passage: Passage, reader: Reader) -> Finding | None:
    """The reason, or else the condition, whose claim is nearest to what was asked."""
    reasons = passage.reasons or []
    if len(reasons) < 2:
        return next(iter(reasons), None)
    claims, _ = _covers(question, reasons, reader)
    return reasons[int(np.argmax(claims + [0.2 * (each.kind == "reason") for each in reasons]))]


def _before_mining(
    question: Question, documents: list[list[Passage]], reader: Reader
) -> Candidates:
    passages = [passage for each in documents for passage in each]
    sizes = np.array([len(each) for each in documents])
    starts = np.cumsum(sizes) - sizes
    owner = np.repeat(np.arange(len(documents)), sizes)
    held, pairs, new = _held(question, [passage.concepts for passage in passages], reader)
    is_first = np.isin(np.arange(len(passages)), starts)
    before = np.roll(held, 1, 0) * ~is_first[:, None]
    after = np.roll(held, -1, 0) * ~np.roll(is_first, -1)[:, None]
    whole = np.maximum.reduceat(held, starts)[owner]
    lengths = np.add.reduceat([len(passage.concepts) for passage in passages], starts)
    cover = held @ question.weights
    is_best = (cover == np.maximum.reduceat(cover, starts)[owner]) & (cover > 0)
    gists = np.array([passage.gist for passage in passages])
    columns = {
        "cover": cover,
        "cover with the sentence before": np.maximum(held, before) @ question.weights,
        "cover with the sentence after": np.maximum(held, after) @ question.weights,
        "document's cover": whole @ question.weights,
        "document's exact cover": (whole > 0.99) @ question.weights,
        "document's length": np.log(10 + lengths[owner]),
        "word pairs": pairs,
        "cue": [passage.has_cue for passage in passages],
        "asks": [passage.sentence.text.rstrip("!. ").endswith("?") for passage in passages],
        "same tone": [passage.tone * question.tone for passage in passages],
        "first": is_first,
        "gist": unit(gists) @ question.gist,
        "document's gist": (unit(np.add.reduceat(gists, starts)) @ question.gist)[owner],
        "best in its document": is_best,
        "follows the best": np.roll(is_best, 1) & ~is_first,
        "document's evidence": (whole @ question.weights) * question.information / 10,
        "repeats": np.log1p(np.add.reduceat(held, starts)[owner]) @ question.weights,
        "only restates": cover / (1 + new),
        "length": np.log([len(passage.sentence.text) for passage in passages]),
    }
    features = np.zeros((len(passages), len(WEIGHTS)), np.float32)
    for at, name in enumerate([*WEIGHTS][:-_FROM_MINING]):
        features[:, at] = columns[name]
    return Candidates(passages, features)


def _from_mining(question: Question, passages: list[Passage], reader: Reader) -> Floats:
    found = [(at, each) for at, passage in enumerate(passages) for each in passage.reasons or ()]
    claims, reasons = _covers(question, [each for _, each in found], reader)
    features = np.zeros((len(passages), _FROM_MINING), np.float32)
    for (at, finding), claim, reason in zip(found, claims, reasons, strict=True):
        # "When it rains, it leaks" answers why it leaks, but less surely than a stated cause.
        strength = finding.score * (1 if finding.kind == "reason" else 0.5)
        if not features[at].any() or strength * claim > features[at, 1]:
            features[at] = strength, strength * claim, strength * reason
    return features


def _covers(question: Question, found: Sequence[Finding], reader: Reader) -> tuple[Floats, Floats]:
    """How much of the question is in each finding's claim, and how much in its own span."""
    texts = [text for each in found for text in (each.claim.text if each.claim else "", each.text)]
    concepts, _ = reader.read(texts, [each.lang for each in found for _ in range(2)])
    covers = _held(question, concepts, reader)[0] @ question.weights
    return covers[::2], covers[1::2]


def _held(question: Question, texts: list[Ints], reader: Reader) -> tuple[Floats, Floats, Ints]:
    """For each text: how nearly it holds each of the question's concepts, the share of the
    question's neighbouring pairs that are neighbours in it too, and its number of other words.
    """
    owner = np.repeat(np.arange(len(texts)), [len(each) for each in texts])
    present, inverse = np.unique(
        np.concatenate([question.concepts[:0], *texts]), return_inverse=True
    )
    vectors = reader.vocabulary.vectors
    alike = np.asarray(likeness(vectors[present] @ vectors[question.concepts].T))[inverse]
    terms, asked = np.nonzero(alike)
    held = np.zeros((len(texts), len(question.concepts)), np.float32)
    np.maximum.at(held, (owner[terms], asked), alike[terms, asked])
    together = np.maximum(alike[:-1, :-1] * alike[1:, 1:], alike[:-1, 1:] * alike[1:, :-1])
    terms, asked = np.nonzero(together * (owner[:-1] == owner[1:])[:, None])
    pairs = np.zeros((len(texts), max(len(question.concepts) - 1, 1)), np.float32)
    np.maximum.at(pairs, (owner[terms], asked), together[terms, asked])
    return held, pairs.mean(1), np.bincount(owner[alike.max(1) < 0.5], minlength=len(texts))

"""Documents read closely: their sentences, terms and stated reasons. Each is read once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from sayso.analysis.lexicon import keyed_list, lowered
from sayso.analysis.phrases import Vocabulary
from sayso.analysis.stance import APPROVING, stances
from sayso.analysis.vectors import Floats, Ints
from sayso.mining.finder import Finder
from sayso.mining.miner import languages_of, split_document
from sayso.records import Document, Finding, Span, SplitDocument


@dataclass(slots=True)
class Passage:
    """One sentence. `tone` is 1, 0 or -1, and `reasons` is None until it has been mined."""

    source: SplitDocument
    sentence: Span
    concepts: Ints
    tone: int
    has_cue: bool
    gist: Floats
    reasons: list[Finding] | None = None


class Reader:
    def __init__(self, documents: Sequence[Document], finder: Finder, lang: str | None) -> None:
        self.vocabulary = Vocabulary()
        self._documents, self._finder, self._lang = documents, finder, lang
        self._passages: dict[int, list[Passage]] = {}

    def passages(self, places: list[int]) -> list[list[Passage]]:
        """The sentences of the documents at these places. One in another language has none."""
        unread = [at for at in places if at not in self._passages]
        sources = {at: split_document(self._documents[at], self._lang) for at in unread}
        sentences = [(at, each) for at in unread for each in sources[at].sentences]
        texts = [sentence.text for _, sentence in sentences]
        langs = [sources[at].lang for at, _ in sentences]
        concepts, tones = self.read(texts, langs)
        self._passages.update({at: [] for at in unread})
        gists = self.gists(concepts)
        for (at, sentence), held, tone, gist in zip(sentences, concepts, tones, gists, strict=True):
            has_cue = bool(_cue(sources[at].lang).search(lowered(sentence.text)))
            self._passages[at].append(Passage(sources[at], sentence, held, tone, has_cue, gist))
        return [self._passages[at] for at in places]

    def read(self, texts: list[str], langs: list[str]) -> tuple[list[Ints], list[int]]:
        """Each text's concepts in order, and its tone."""
        phrases = self.vocabulary.read(texts, langs)
        leaning = stances(phrases, "statement")
        tones = np.sign(leaning.up & APPROVING) - np.sign(leaning.down & APPROVING)
        ends = np.searchsorted(phrases.owner, np.arange(1, len(texts) + 1))
        return np.split(phrases.concepts, ends)[:-1], tones.tolist()

    def gists(self, texts: list[Ints]) -> list[Floats]:
        """The sum of each text's vectors, everyday words counting for less."""
        if not texts:
            return []
        vectors, weights = (
            self.vocabulary.vectors,
            np.log(np.minimum(self.vocabulary.ranks, 3000) / 10 + 1),
        )
        return [weights[each].astype(np.float32) @ vectors[each] for each in texts]

    def mine(self, passages: Sequence[Passage]) -> None:
        for passage in passages:
            if passage.source.lang not in languages_of(self._finder):
                passage.reasons = []
        fresh = [passage for passage in passages if passage.reasons is None]
        batch = [SplitDocument(p.source.document, p.source.lang, (p.sentence,)) for p in fresh]
        for passage, found in zip(fresh, self._finder.find(batch) if batch else (), strict=True):
            passage.reasons = [
                each for each in found if each.kind != "suggestion" and each.type != "scope"
            ]


@cache
def _cue(lang: str) -> re.Pattern[str]:
    cues = (cue.replace(" ", "[ '’]") for cue in keyed_list(lang, "roles")["reason"])
    return re.compile(rf"\b(?:{'|'.join(cues)})\b")

"""Answering why-questions with quotes."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from sayso.analysis.corpus import Copies, as_documents
from sayso.analysis.lexicon import keyed_list, known_language
from sayso.analysis.terms import Role
from sayso.analysis.vectors import Floats, Ints, unit
from sayso.analysis.why.index import Index
from sayso.analysis.why.passages import Reader
from sayso.analysis.why.ranking import Candidates, Question, best_reason, candidates
from sayso.errors import SaysoError, check_choice
from sayso.files.writers import Layout
from sayso.mining.finder import Finder, load_finder
from sayso.records import LANGUAGES, Document, Span

LONGEST_QUESTION = 1000
"""In characters."""

_DOCUMENTS_READ = 150
_SENTENCES_MINED = 40
# Some document must hold this much of a short question, and less of a long one.
_SHORT_TO_LONG = (8, 24)
_LEAST_COVER = (0.56, 0.38)
_NEAR_THE_BEST = 0.55
_SCORES_SHOWN = 6
_WEAK = Role.VAGUE | Role.GOOD | Role.BAD | Role.NOT | Role.WITHOUT
_SPAN = {"text": str, "start": int, "end": int}


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """A sentence that answers a question. `reason` is the part that explains, if one is marked.

    `score` runs from 0 to 1 and orders the answers. It is not a chance.
    """

    question: str
    doc: str | int | None
    file: str | None
    column: str | None
    text: str
    start: int
    end: int
    score: float
    reason: Span | None
    lang: str

    def to_dict(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in answer_layout(str)}
        return fields | {"reason": self.reason and self.reason.to_dict()}


def answer_layout(id_type: type) -> Layout:
    places = {"question": str, "doc": id_type, "file": str, "column": str}
    return {**places, **_SPAN, "score": float, "reason": _SPAN, "lang": str}


class Answerer:
    """Indexes the texts once, and then answers any number of why-questions from them.

    `model` marks the reasons in the few sentences that look promising. Long copies count once.
    """

    def __init__(
        self,
        texts: Iterable[str | Document | None],
        *,
        model: str | Path | Finder = "default",
        lang: str | None = None,
    ) -> None:
        self._lang = lang and check_choice("language", lang, LANGUAGES)
        finder = load_finder(model) if isinstance(model, str | Path) else model
        self._documents = [each for each in as_documents(texts) if each.text.strip()]
        self._index = Index(self._documents, self._lang)
        self._reader = Reader(self._documents, finder, self._lang)
        cues = [cue for each in LANGUAGES for cue in keyed_list(each, "roles")["reason"]]
        self._has_cue = np.zeros(len(self._documents), bool)
        self._has_cue[self._index.holding_any([cue for cue in cues if len(cue) > 3])] = True

    def __call__(self, question: str, top: int = 10) -> list[Answer]:
        """At most `top` answers, best first. None at all if no passage is about the question."""
        if top < 1:
            raise SaysoError(f"the number of answers is {top}. Give 1 or more.")
        asked, found = self.weigh(question, top)
        scores = found.scores
        answers = []
        for at in _relevant(asked, found)[:top]:
            passage = found.passages[at]
            document, sentence = passage.source.document, passage.sentence
            reason = best_reason(asked, passage, self._reader)
            answer = Answer(
                question=question,
                doc=document.id,
                file=document.file,
                column=document.column,
                text=sentence.text,
                start=sentence.start,
                end=sentence.end,
                score=round(float(1 / (1 + np.exp(2 - scores[at] / 4))), 4),
                reason=Span(reason.start, reason.end, reason.text) if reason else None,
                lang=passage.source.lang,
            )
            answers.append(answer)
        return answers

    def weigh(self, question: str, top: int = 10) -> tuple[Question, Candidates]:
        """The question as understood, and the evidence for each sentence that might answer it."""
        asked, held = self._understand(question)
        cover = asked.weights @ held
        promise = (
            cover + 0.04 * self._has_cue - 0.03 * np.abs(np.log((self._index.lengths + 1) / 30))
        )
        ranked = np.flatnonzero(cover >= max(0.4 * cover.max(initial=0), 0.01))
        ranked = ranked[np.argsort(-promise[ranked], kind="stable")]
        places = self._without_copies(ranked, max(_DOCUMENTS_READ, 4 * top))
        return asked, candidates(asked, places, self._reader, max(_SENTENCES_MINED, 3 * top))

    def _understand(self, question: str) -> tuple[Question, Floats]:
        """The question, and for each of its concepts how nearly each document holds it."""
        if len(question) > LONGEST_QUESTION:
            raise SaysoError(f"a question is over {LONGEST_QUESTION:,} characters. Shorten it.")
        lang = known_language(question, max(LANGUAGES, key=self._index.langs.__getitem__))
        vocabulary = self._reader.vocabulary
        phrases = vocabulary.read([question], [lang])
        is_kept = ~phrases.having(Role.ASKING | Role.NOT) | phrases.having(Role.SYNONYM)
        is_weak = phrases.having(_WEAK) & ~phrases.having(Role.SYNONYM)
        weak = dict(zip(phrases.concepts[is_kept].tolist(), is_weak[is_kept], strict=True))
        names, vectors = vocabulary.concepts, vocabulary.vectors
        held = np.array([self._index.matches(names[each], vectors[each], lang) for each in weak])
        held = held.reshape(len(weak), self._index.size)
        counts = (held**4).sum(1)
        # An everyday word that happens to be rare here was more likely just put another way.
        in_language = np.log(np.clip(vocabulary.ranks[[*weak]], 30, 10_000) / 5)
        rarity = np.sqrt(np.log(1 + (self._index.size + 20) / (counts + 1)) * in_language)
        rarity *= np.where([*weak.values()], 0.6, 1)
        (tone,) = self._reader.read([question], [lang])[1]
        concepts, weights = np.array([*weak], np.int64), (rarity / rarity.sum()).astype(np.float32)
        return Question(
            concepts, weights, float(rarity.sum()), tone, unit(weights @ vectors[concepts])
        ), held

    def _without_copies(self, ranked: Ints, most: int) -> list[int]:
        copies, kept = Copies(), []
        for at in ranked:
            if not copies.has_seen(self._documents[at].text):
                kept.append(int(at))
                if len(kept) == most:
                    break
        return kept


def _relevant(question: Question, found: Candidates) -> list[int]:
    """The places of the sentences worth showing, best first."""
    cover, scores = found.feature("document's cover"), found.scores
    if cover.max(initial=0) < np.interp(question.information, _SHORT_TO_LONG, _LEAST_COVER):
        return []
    is_kept = (cover >= _NEAR_THE_BEST * cover.max()) & (scores >= scores.max() - _SCORES_SHOWN)
    order = np.argsort(-scores, kind="stable")
    return order[is_kept[order]].tolist()

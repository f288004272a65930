"""Which sentences are worth a person's time: a random sample, and those that a model doubts."""

import heapq
import random
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from sayso.errors import SaysoError, check_choice
from sayso.evaluation.folds import repeat_key
from sayso.evaluation.measures import match_spans
from sayso.evaluation.scoring import predict
from sayso.labelling.entries import Sentence, storable
from sayso.labelling.plan import Plan
from sayso.mining.finder import Finder, load_finder
from sayso.mining.miner import languages_of, split_document
from sayso.records import Document, Label, LabelledSentence

Progress = Callable[[int, int], None]

_CANDIDATES_PER_PLACE = 20
_FEWEST_CANDIDATES = 2000
_LEAST_HINT = 0.12
_MOST_HINTS = 3
_MINED_AT_ONCE = 1000


def choose(
    documents: Iterable[Document], plan: Plan, known: Collection[str], progress: Progress
) -> tuple[list[Sentence], list[str]]:
    """A task's sentences in the order to label them, and notes on what was left out.

    The sample is drawn before the model reads anything, and spread evenly among the doubtful
    sentences, so that stopping early leaves some of both. `known` holds `repeat_key`s to avoid.
    """
    finder = load_finder(plan.model)
    pool, notes = _candidates(documents, plan, languages_of(finder), known)
    if not pool:
        raise SaysoError(" ".join(["there is no new sentence to label in the input.", *notes]))
    sampled = min(plan.sample, len(pool) * plan.sample // (plan.size + plan.sample))
    sample = [replace(each, split="test", blind=plan.blind) for each in pool[:sampled]]
    rest = pool[sampled:] if plan.size else []
    unsparing = load_finder(plan.model, min_score=_LEAST_HINT)
    weighed: list[Sentence] = []
    for first in range(0, len(rest), _MINED_AT_ONCE):
        weighed += _with_hints(unsparing, rest[first : first + _MINED_AT_ONCE], plan)
        progress(len(weighed), len(rest))
    doubtful = heapq.nlargest(plan.size, weighed, key=lambda each: doubt(each.hints))
    if not plan.blind:
        sample = _with_proposals(finder, _with_hints(unsparing, sample, plan), plan)
    return _interleaved(_with_proposals(finder, doubtful, plan), sample), notes


def doubt(labels: Iterable[Label]) -> float:
    """From 0 to 1: how near the least certain finding is to even odds."""
    return max((1 - abs(2 * label.chance - 1) for label in labels), default=0.0)


def _candidates(
    documents: Iterable[Document], plan: Plan, languages: tuple[str, ...], known: Collection[str]
) -> tuple[list[Sentence], list[str]]:
    """Distinct sentences, drawn from the whole input and in random order."""
    lang = plan.lang and check_choice("language of this model", plan.lang, languages)
    wanted = max(_CANDIDATES_PER_PLACE * plan.size + plan.sample, _FEWEST_CANDIDATES)
    # A later round looks at other texts than the first.
    chooser = random.Random(len(known))
    written = (document for document in documents if document.text.strip())
    foreign: Counter[str] = Counter()
    distinct: dict[str, Sentence] = {}
    repeated = 0
    for document in heapq.nsmallest(wanted, written, key=lambda _: chooser.random()):
        source = split_document(document, lang, languages)
        if source.lang not in languages:
            foreign[source.lang] += 1
        for span in source.sentences:
            key = repeat_key(span.text)
            if key in known:
                repeated += 1
            elif key not in distinct and any(map(str.isalpha, key)):
                distinct[key] = Sentence(
                    name="",
                    text=storable(span.text),
                    lang=source.lang,
                    split="train",
                    extra={
                        "source": Path(document.file or "").name,
                        "column": document.column,
                        "doc": document.id,
                        "offset": span.start,
                    },
                )
    notes = []
    if foreign:
        commonest = ", ".join(name for name, _ in foreign.most_common(3))
        notes.append(
            f"Passed over texts in languages that the model does not read, such as {commonest} "
            f"({foreign.total():,})."
        )
    if repeated:
        notes.append(f"Passed over sentences that an earlier task holds ({repeated:,}).")
    return chooser.sample([*distinct.values()], min(wanted, len(distinct))), notes


def _found(finder: Finder, sentences: Sequence[Sentence], plan: Plan) -> list[tuple[Label, ...]]:
    bare = [LabelledSentence(id="", text=each.text, lang=each.lang) for each in sentences]
    return [
        tuple(label for label in labels if label.kind in plan.kinds)
        for labels in predict(finder, bare)
    ]


def _with_hints(finder: Finder, sentences: Sequence[Sentence], plan: Plan) -> list[Sentence]:
    pairs = zip(sentences, _found(finder, sentences, plan), strict=True)
    return [replace(sentence, hints=labels) for sentence, labels in pairs]


def _with_proposals(finder: Finder, sentences: Sequence[Sentence], plan: Plan) -> list[Sentence]:
    """Proposals are what the model finds at its own threshold. They stop being hints."""
    finished = []
    for sentence, proposals in zip(sentences, _found(finder, sentences, plan), strict=True):
        proposed = [hint for hint, _ in match_spans(sentence.hints, proposals)]
        others = (hint for hint in sentence.hints if hint not in proposed)
        hints = heapq.nlargest(_MOST_HINTS, others, key=lambda hint: hint.chance)
        finished.append(replace(sentence, proposals=proposals, hints=tuple(hints)))
    return finished


def _interleaved(*parts: list[Sentence]) -> list[Sentence]:
    placed = [(rank / len(part), each) for part in parts for rank, each in enumerate(part, 1)]
    return [sentence for _, sentence in sorted(placed, key=lambda pair: pair[0])]

"""Labelled sentences as the encoder-decoder learns from them."""

import sys
import warnings
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sayso.errors import SaysoError
from sayso.evaluation.measures import iob_tags
from sayso.files.documents import read_documents
from sayso.methods.conditions.clauses import ConditionFinder, in_source
from sayso.methods.conditions.sequences import stemmed
from sayso.mining.miner import split_document
from sayso.records import LANGUAGES, LabelledSentence
from sayso.text.markup import readable
from sayso.text.sentences import split_sentences

UNTAGGED = "?"

_KIND = ConditionFinder.kind


class Tagged(NamedTuple):
    """A sentence's stems, each with B, I, O or `UNTAGGED`."""

    stems: list[str]
    tags: str


def learnable_languages(rows: Sequence[LabelledSentence]) -> list[str]:
    """Those with a marked condition and a fully labelled row, which alone can teach the tag O."""
    marked = {row.lang for row in rows if any(label.kind == _KIND for label in row.labels)}
    if not marked:
        raise SaysoError(
            "no sentence to learn from has a marked condition. This method needs spans, as in "
            '{"start": 0, "end": 9, "label": "condition"}.'
        )
    usable = marked & {row.lang for row in rows if _KIND in row.complete}
    remedy = "Give --face-value to take every unmarked word as outside a condition."
    if not usable:
        raise SaysoError(f"every sentence to learn from is only partly labelled. {remedy}")
    for lang in sorted({row.lang for row in rows} - usable):
        why = f"are all only partly labelled. {remedy}" if lang in marked else "mark no condition."
        warnings.warn(f"the model will not read '{lang}', whose sentences {why}", stacklevel=2)
    return [lang for lang in LANGUAGES if lang in usable]


def tagged(rows: Sequence[LabelledSentence], languages: Collection[str]) -> list[Tagged]:
    """The sentences that mining would see. A partly labelled row tags only its spans' words."""
    return [each for row in rows if row.lang in languages for each in _tagged(row)]


def _tagged(row: LabelledSentence) -> Iterator[Tagged]:
    labels = [label for label in row.labels if label.kind == _KIND]
    is_complete = _KIND in row.complete or row.verdicts.get(_KIND) is False
    for sentence in split_sentences(row.text, row.lang):
        shown = readable(sentence.text)
        words = stemmed(shown.text, row.lang)
        tags = iob_tags([in_source(sentence, shown, each) for each in words.extents], labels)
        yield Tagged(words.stems, tags if is_complete else tags.replace("O", UNTAGGED))


def unlabelled(path: str, languages: Collection[str]) -> list[list[str]]:
    """The stems of each sentence of a file or folder that is in one of the languages."""
    sources = (split_document(document, None, languages) for document in read_documents(path))
    sentences = [
        [*map(sys.intern, stemmed(readable(sentence.text).text, source.lang).stems)]
        for source in sources
        for sentence in source.sentences
    ]
    if not sentences:
        raise SaysoError(
            f"{path} holds no text in {', '.join(languages)} to learn embeddings from."
        )
    return sentences

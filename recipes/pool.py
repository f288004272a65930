"""Choosing the unlabelled sentences that a model labels and the vocabulary is cut for."""

import gzip
import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from sources import SourceDocument

from sayso.evaluation.folds import repeat_key
from sayso.records import LANGUAGES, LabelledSentence
from sayso.text.sentences import split_sentences

_LONGEST = 400
_VOCABULARY_SENTENCES = 15_000
# The largest sources would otherwise set the tone.
_MOST_SENTENCES = {
    "corpora/climate-articles": 3_000,
    "corpora/reviews-en-clothing": 55_000,
    "corpora/reviews-en-michelin": 8_000,
    "corpora/reviews-en-zomato": 25_000,
    "corpora/reviews-fr-insurance": 110_000,
    "corpora/text-es-films": 70_000,
    "corpora/text-fr-chat": 4_000,
    "corpora/text-fr-tatoeba": 15_000,
}


def unlabelled_pool(
    documents: Iterable[SourceDocument], data: Path, labelled: Iterable[str]
) -> list[LabelledSentence]:
    """Distinct sentences without labels, none already labelled and none held out anywhere."""
    by_source = defaultdict(list)
    for source, lang, text in _sentences(documents, {*map(repeat_key, labelled), *_held_out(data)}):
        if len(text) <= _LONGEST:
            by_source[source].append(LabelledSentence(id=source, text=text, lang=lang))
    chooser = random.Random(0)
    return [
        sentence
        for source, all_of_it in by_source.items()
        for sentence in chooser.sample(
            all_of_it, min(len(all_of_it), _MOST_SENTENCES.get(source, len(all_of_it)))
        )
    ]


def vocabulary_samples(documents: Iterable[SourceDocument], data: Path) -> list[list[str]]:
    """For each language, the opening sentences of each source."""
    by_source = defaultdict(list)
    for source, lang, text in _sentences(documents, set(_held_out(data))):
        by_source[lang, source].append(text)
    return [
        [
            text
            for (lang, _), texts in by_source.items()
            if lang == wanted
            for text in texts[:_VOCABULARY_SENTENCES]
        ]
        for wanted in LANGUAGES
    ]


def _sentences(
    documents: Iterable[SourceDocument], seen: set[str]
) -> Iterator[tuple[str, str, str]]:
    for source, _, lang, text in documents:
        for sentence in split_sentences(text, lang):
            if len(key := repeat_key(sentence.text)) > 2 and key not in seen:
                seen.add(key)
                yield source, lang, sentence.text


def _held_out(data: Path) -> Iterator[str]:
    """Every dev and test sentence, and all of SemEval, in case a corpus repeats one."""
    for folder in ("findings", "conditions", "suggestions"):
        for path in sorted((data / folder).glob("*.jsonl.gz")):
            with gzip.open(path, "rt", encoding="utf-8") as lines:
                for row in map(json.loads, lines):
                    if row["split"] != "train" or path.name.startswith("semeval"):
                        yield repeat_key(row["text"])

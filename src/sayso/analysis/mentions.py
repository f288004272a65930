"""Which phrases of a corpus go to which section."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from sayso.analysis.clauses import clause_extents
from sayso.analysis.corpus import Text
from sayso.analysis.lexicon import folded, keyed_list, stem, words_of
from sayso.analysis.phrases import Phrases, Vocabulary
from sayso.analysis.results import Quote, Verdicts
from sayso.analysis.stance import APPROVING, stances
from sayso.analysis.terms import Concept, Role
from sayso.mining.answers import AnswerFinder
from sayso.records import LANGUAGES, Finding, Span, SplitDocument
from sayso.text.markup import readable

RECOMMENDATIONS = "recommendations"

_SECTION_BY_TYPE = {"advice": "advice", "recommendation": RECOMMENDATIONS, "purpose": "uses"}
_SECTION_BY_KIND = {"suggestion": "requests", "condition": "conditions", "reason": "reasons"}
_TEXTS_AT_ONCE = 10_000
_TEXTS_SAMPLED = 3000
_NAMED_IN = 0.03
_FEWEST_NAMINGS = 15
_FEWEST_QUOTINGS = 4
_MOST_QUOTED_NAMES = 50
_QUOTED = re.compile(r'["“«] ?(\w[\w -]{4,30}\w)[.,]? ?["”»]')
_INNER_WORD = re.compile(r"(?<=[a-zà-ÿ,] )[^\W\d_]{3,}")


def finding_quotes(texts: Sequence[Text]) -> dict[str, list[Quote]]:
    """By section. The claims of conditions and causes make a section of their own."""
    quotes: dict[str, list[Quote]] = defaultdict(list)
    for text in texts:
        for finding in text.findings:
            section = section_of(finding)
            quotes[section].append(_quote(text, finding, finding))
            if finding.claim and section != "uses":
                quotes["claims"].append(_quote(text, finding.claim, finding))
    return quotes


def section_of(finding: Finding) -> str:
    return _SECTION_BY_TYPE.get(finding.type or "") or _SECTION_BY_KIND[finding.kind]


def answer_quotes(texts: Sequence[Text]) -> list[Quote]:
    """Each item that a survey answer lists, and each clause of a longer one."""
    items = AnswerFinder(_NoFinder(), "request").find([text.source for text in texts])
    return [
        Quote(text.source.document, *extent, item.sentence, item.lang, text.row)
        for text, found in zip(texts, items, strict=True)
        for item in found
        for extent in clause_extents(Span(item.start, item.end, item.text), item.lang)
    ]


def complaint_quotes(texts: Sequence[Text], vocabulary: Vocabulary) -> list[Quote]:
    """The clauses that deny something, find fault, or hint at it."""
    quotes = []
    for first in range(0, len(texts), _TEXTS_AT_ONCE):
        clauses = list(_clauses(texts[first : first + _TEXTS_AT_ONCE]))
        phrases = read_quotes(clauses, vocabulary)
        leaning = stances(phrases, "statement")
        complains = (leaning.down & APPROVING != 0) | (phrases.count(phrases.having(Role.HINT)) > 0)
        complains &= leaning.up & APPROVING == 0
        quotes += [clauses[at] for at in np.flatnonzero(complains).tolist()]
    return quotes


def read_quotes(quotes: Sequence[Quote], vocabulary: Vocabulary) -> Phrases:
    return vocabulary.read([quote.text for quote in quotes], [quote.lang for quote in quotes])


def verdicts(recommendations: Sequence[Quote], vocabulary: Vocabulary) -> Verdicts:
    """A document that warns anyone off counts as against, whatever else it recommends."""
    disapproves = stances(read_quotes(recommendations, vocabulary), "statement").down & APPROVING
    in_favour: dict[int, Quote] = {}
    against: dict[int, Quote] = {}
    for quote, leans_against in zip(recommendations, disapproves.tolist(), strict=True):
        said = f" {folded(' '.join(words_of(quote.text)))} "
        is_idiom = {
            side: any(f" {idiom} " in said for idiom in idioms)
            for side, idioms in keyed_list(quote.lang, "verdicts").items()
        }
        is_against = (leans_against or is_idiom["against"]) and not is_idiom["for"]
        (against if is_against else in_favour).setdefault(quote.row, quote)
    favouring = (quote for row, quote in in_favour.items() if row not in against)
    return Verdicts(tuple(favouring), tuple(against.values()))


def subject_words(texts: Sequence[Text], question: str | None) -> set[Concept]:
    """What all the texts are about, which so tells no theme from another.

    In a survey it is in the question. In reviews it is a name, such as the firm's, that many use.
    """
    names = words_of(question) if question else _common_names(texts)
    return {(lang, stem(name, lang)) for name in names for lang in LANGUAGES}


def quoted_names(texts: Iterable[Text]) -> set[tuple[str, ...]]:
    """Phrases that several writers put in quotation marks, as they do a feature's name."""
    counts: Counter[tuple[str, ...]] = Counter()
    for text in texts:
        said = text.source.document.text
        if '"' in said or "&" in said or not said.isascii():
            counts.update({(*words_of(name),) for name in _QUOTED.findall(readable(said).text)})
    common = counts.most_common(_MOST_QUOTED_NAMES)
    return {words for words, count in common if count >= _FEWEST_QUOTINGS and len(words) > 1}


def _common_names(texts: Sequence[Text]) -> list[str]:
    sample = texts[:: 1 + len(texts) // _TEXTS_SAMPLED]
    inner = [set(_INNER_WORD.findall(text.source.document.text)) for text in sample]
    counts = Counter(word for words in inner for word in words)
    wordy = sum(len(words) > 3 for words in inner)
    return [
        word.lower()
        for word, count in counts.items()
        if word.istitle()
        and 2 * count > counts[word.lower()]
        and count + counts[word.lower()] >= max(_NAMED_IN * wordy, _FEWEST_NAMINGS)
    ]


def _clauses(texts: Sequence[Text]) -> Iterator[Quote]:
    for row, source, _ in texts:
        for sentence in source.sentences:
            for start, end in clause_extents(sentence, source.lang):
                yield Quote(source.document, start, end, sentence, source.lang, row)


def _quote(text: Text, span: Span | Finding, finding: Finding) -> Quote:
    source = text.source
    return Quote(
        source.document, span.start, span.end, finding.sentence, source.lang, text.row, finding
    )


class _NoFinder:
    def find(self, batch: Sequence[SplitDocument]) -> list[list[Finding]]:
        return [[] for _ in batch]

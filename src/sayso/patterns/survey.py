"""The phrase patterns of a collection of texts, term by term."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from sayso.errors import SaysoError
from sayso.patterns.clauses import Clauses, Term
from sayso.patterns.cleanup import Cleaner
from sayso.patterns.describing import describe
from sayso.patterns.jobs import Notify, Progress, Watch
from sayso.patterns.reading import Reading, Texts, read
from sayso.patterns.regime import induce
from sayso.patterns.results import Pattern, Survey, TermPatterns
from sayso.patterns.settings import Regime
from sayso.patterns.tokens import words_of
from sayso.records import SplitDocument

FEWEST_USES = 20
# The clean-up starts from the most frequent H-groups of all runs that have no vast V-group.
_CANDIDATES = 1500
_NEBULOUS = 25
_SAMPLED_DOCUMENTS = 5000
_SAMPLED_CHARACTERS = 3_000_000
_SAMPLED_CLAUSES = 1500
_SAMPLED_TERMS = 6
_SAMPLED_PATTERNS = 8


def find_patterns(
    texts: Texts,
    terms: str | Sequence[str] = (),
    *,
    regime: Regime | None = None,
    raw: bool = False,
    key_terms: int = 8,
    examples: int = 3,
    most_clauses: int | None = None,
    lang: str | None = None,
    seed: int = 0,
    workers: int | None = None,
    notify: Notify | None = None,
    progress: Progress | None = None,
) -> Survey:
    """Induce patterns around each of `terms`, or else around the best `key_terms`.

    With `raw`, they are the regime's selected H-groups as they came, with no clean-up.
    `most_clauses` caps each term's clauses with a sample drawn from `seed`. Too little text is
    no error: the survey's notes then say how much there was.
    """
    if min(key_terms, 1 if most_clauses is None else most_clauses) < 1 or min(examples, seed) < 0:
        raise SaysoError("give 1 or more key terms and clauses, and no negative examples or seed.")
    terms, regime = [terms] if isinstance(terms, str) else list(terms), regime or Regime()
    reading = read(texts, terms, lang)
    notes = _foreign_notes(reading)
    chosen = _given(reading, terms, notes) if terms else _found(reading, key_terms, notes)
    watch = Watch(notify, progress, steps=regime.runs * len(chosen))

    def run(clauses: Clauses) -> TermPatterns:
        used = clauses.sample(most_clauses, seed) if most_clauses else clauses
        patterns = (_raw_patterns if raw else _clean_patterns)(used, regime, examples, watch)
        return TermPatterns(
            clauses.name, clauses.collection.lang, len(clauses), len(used), patterns
        )

    results = watch.each(run, chosen, workers)
    notes += [
        f"No pattern stands out in the {each.clauses_used:,} clauses with '{each.term}'. "
        "Patterns need a few hundred clauses that vary."
        for each in results
        if not each.patterns
    ]
    found = tuple(each for each in results if each.patterns)
    return Survey(found, reading.documents, reading.documents, reading.words, tuple(notes))


def sample_patterns(
    documents: Iterable[SplitDocument], *, seed: int = 0, notify: Notify | None = None
) -> Survey:
    """The best few patterns of a sample, in seconds however many documents there are."""
    sample: list[tuple[int, SplitDocument]] = []
    chooser, count = random.Random(seed), 0
    for count, source in enumerate((each for each in documents if each.sentences), 1):
        if count <= _SAMPLED_DOCUMENTS:
            sample.append((count, source))
        elif (place := chooser.randrange(count)) < _SAMPLED_DOCUMENTS:
            sample[place] = count, source
    chooser.shuffle(sample)
    sizes = accumulate(len(source.document.text) for _, source in sample)
    fitting = max(1, sum(size <= _SAMPLED_CHARACTERS for size in sizes))
    survey = find_patterns(
        [source for _, source in sorted(sample[:fitting], key=lambda each: each[0])],
        key_terms=_SAMPLED_TERMS,
        most_clauses=_SAMPLED_CLAUSES,
        seed=seed,
        notify=notify,
    )
    return replace(survey.best(_SAMPLED_PATTERNS), documents=count)


def _clean_patterns(
    clauses: Clauses, regime: Regime, examples: int, watch: Watch
) -> tuple[Pattern, ...]:
    original = clauses.without_copies()
    induced = induce(original, regime, watch)
    groups = induced.groups
    definite = [each for each in induced.seen if groups.largest_v_group(each) <= _NEBULOUS]
    definite.sort(key=lambda group: -induced.seen[group])
    flattened = map(groups.flattener(original.text), definite[:_CANDIDATES])
    cleaned = Cleaner(original).cleaned(flattened)
    return tuple(describe(clauses, parts, score, examples) for parts, score in cleaned)


def _raw_patterns(
    clauses: Clauses, regime: Regime, examples: int, watch: Watch
) -> tuple[Pattern, ...]:
    induced, cleaner = induce(clauses, regime, watch), Cleaner(clauses)
    flatten, patterns = induced.groups.flattener(clauses.text), []
    for group in induced.selected:
        score = cleaner.score(clauses.text.find(parts := flatten(group)).apart())
        patterns.append(describe(clauses, parts, score, examples, induced.groups.notation(group)))
    return tuple(sorted(patterns, key=lambda pattern: -pattern.count))


def _given(reading: Reading, terms: list[str], notes: list[str]) -> list[Clauses]:
    chosen = []
    for term in {words_of(term, "en"): term for term in terms}.values():
        by_language = [
            Clauses.around(each, words_of(term, lang), [words_of(other, lang) for other in terms])
            for lang, each in reading.collections.items()
        ]
        enough = [each for each in by_language if each.uses >= FEWEST_USES]
        chosen += sorted(enough, key=len, reverse=True)
        few = {each.collection.lang: each.uses for each in by_language if each not in enough}
        listed = ", ".join(f"{lang} {count}" for lang, count in few.items() if count)
        if not enough:
            notes.append(
                f"Too little text: {_amount(reading)}, with {sum(few.values())} uses of '{term}'. "
                f"Patterns need {FEWEST_USES} in one language."
            )
        elif listed:
            notes.append(
                f"Left out clauses with '{term}' in languages that have too few ({listed}). "
                "If all the text is in one language, name it."
            )
    return chosen


def _found(reading: Reading, most: int, notes: list[str]) -> list[Clauses]:
    from sayso.patterns.keyness import key_terms

    every = [t for each in reading.collections.values() for t in key_terms(each, FEWEST_USES)]
    best = sorted(every, key=lambda term: -term.keyness)[:most]
    if not best:
        notes.append(
            f"Too little text: {_amount(reading)}, in which no key term occurs {FEWEST_USES} "
            "times. Patterns take some hundreds of texts on one subject."
        )

    def in_language(lang: str) -> list[Term]:
        return [term.words for term in best if term.lang == lang]

    return [
        Clauses.around(reading.collections[term.lang], term.words, in_language(term.lang))
        for term in best
    ]


def _foreign_notes(reading: Reading) -> list[str]:
    listed = ", ".join(f"{lang} {count:,}" for lang, count in reading.foreign.most_common())
    return [f"Skipped texts in other languages ({listed})."] if listed else []


def _amount(reading: Reading) -> str:
    return f"{reading.words:,} words in {reading.documents:,} text{'s' * (reading.documents != 1)}"

"""The paper's six families of features. A feature is a string that a person can read."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import chain, product

from sayso.methods.parsing import Parse
from sayso.methods.suggestions.constituents import Node, constituents
from sayso.methods.suggestions.grams import GramTable
from sayso.methods.suggestions.groups import groups_of

# Token n-grams are one family, divided by length as in the paper's Table 2.
GRAM_FAMILIES = {"token 2-gram": 2, "token 3-gram": 3, "token 4-gram": 4}
FAMILIES = ("characters", "token", *GRAM_FAMILIES, "main clause", "rewrite", "syntactic n-gram")

Features = dict[str, list[str]]
"""By family. A feature that occurs twice is listed twice."""
Present = dict[str, set[str]]
"""By family, each feature once."""

_CHARACTERS = range(3, 10)
_FURTHEST_SISTER = 5
_CORE = frozenset(["DISM", "SU", "PRSU", "AVB", "MVB", "CS"])


def features(parse: Parse, families: Collection[str] = FAMILIES) -> Features:
    """As in `##Allow#` and `It /MD be GrpADJgoodJJ`: # is a space or outside, and / marks a tag."""
    found = {"token": parse.words, **_of_syntax(parse)}
    if "characters" in families:
        text = _padded(parse)
        found["characters"] = [
            text[i : i + n] for n in _CHARACTERS for i in range(len(text) - n + 1)
        ]
    if GRAM_FAMILIES.keys() & families:
        slots = [[*filter(None, slot)] for slot in zip(*_layers(parse), strict=True)]
        for family, n in GRAM_FAMILIES.items():
            windows = (slots[start : start + n] for start in range(len(slots) - n + 1))
            found[family] = [" ".join(gram) for window in windows for gram in product(*window)]
    return {family: found[family] for family in families}


class KnownFeatures:
    """Gives those of a sentence's `features` that are in `known`, several times as fast."""

    def __init__(self, known: Mapping[str, Collection[str]]) -> None:
        self._families = list(known)
        self._characters = GramTable(
            (("characters", gram), gram) for gram in known.get("characters", ())
        )
        self._tokens = GramTable(
            ((family, gram), gram.split(" "))
            for family in GRAM_FAMILIES
            for gram in known.get(family, ())
        )
        others = known.keys() - {"characters", *GRAM_FAMILIES}
        self._others = {family: set(known[family]) for family in others}

    def among(self, parses: Sequence[Parse]) -> list[Present]:
        present: list[Present] = [{family: set() for family in self._families} for _ in parses]
        for number, (family, gram) in chain(
            self._characters.find([[_padded(parse)] for parse in parses]),
            self._tokens.find([_layers(parse) for parse in parses]),
        ):
            present[number][family].add(gram)
        for parse, found in zip(parses, present, strict=True):
            for family, spelt in features(parse, self._others).items():
                found[family] = self._others[family].intersection(spelt)
        return present


def _padded(parse: Parse) -> str:
    return f"##{parse.text.replace(' ', '#')}##"


def _layers(parse: Parse) -> list[list[str]]:
    """What can stand for each token: its word, its tag and its group. Empty is nothing."""
    groups = zip(groups_of(parse), parse.tags, strict=True)
    return [
        ["#", *parse.words, "#"],
        ["", *[f"/{tag}" for tag in parse.tags], ""],
        ["", *[group + tag if group else "" for group, tag in groups], ""],
    ]


@lru_cache(64)
def _pairs(count: int) -> list[tuple[int, int]]:
    return [(a, b) for b in range(count) for a in range(max(0, b - _FURTHEST_SISTER), b)]


def _of_syntax(parse: Parse) -> Features:
    """Each feature comes bare, with every word's lemma, and with groups for the lemmas in one.

    A syntactic n-gram is a mother with one daughter, or her category with two.
    """
    lemmas, groups = [lemma.lower() for lemma in parse.lemmas], groups_of(parse)
    clauses: list[str] = []
    rewrites: list[str] = []
    grams: list[str] = []
    mothers = [(constituents(parse), ("ROOT", "ROOT", "ROOT"))]
    for mother, names in mothers:
        sisters, versions = [], 2
        for daughter in mother.daughters:
            function, category, token, below = daughter
            bare = f"{function}:{category}"
            grouped = lexical = f"{bare}({lemmas[token]})"
            if groups[token]:
                grouped, versions = f"{bare}({groups[token]})", 3
            sisters.append((bare, lexical, grouped))
            if below:
                mothers.append((daughter, sisters[-1]))
        pairs, category = _pairs(len(sisters)), mother.category
        for name, labels in zip(names[:versions], zip(*sisters, strict=True), strict=False):
            rewrites.append(f"{category} > {' '.join(labels)}")
            for label in labels:
                grams.append(f"{name} > {label}")
            for one, other in pairs:
                grams.append(f"{category} > {labels[one]} {labels[other]}")
        if mother.function == "UTT":
            clauses += _main_clause(mother, lemmas, groups)
    return {"main clause": clauses, "rewrite": rewrites, "syntactic n-gram": grams}


def _main_clause(clause: Node, lemmas: list[str], groups: list[str | None]) -> list[str]:
    """Its functions in order with the verbs' tags, as in `SU MD VB CS A`; and its core alone."""
    whole, core = [], []
    for daughter in clause.daughters:
        for node in daughter.daughters if daughter.function == "V" else [daughter]:
            label = node.category if daughter.function == "V" else node.function
            lemma = lemmas[node.token]
            spelt = label, f"{label}({lemma})", f"{label}({groups[node.token] or lemma})"
            if node.function != "NOFUpunc":
                whole.append(spelt)
            if node.function in _CORE:
                core.append(spelt)
    return [" ".join(labels) for parts in (whole, core) for labels in zip(*parts, strict=True)]

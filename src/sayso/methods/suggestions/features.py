"""The paper's six families of features. A feature is a string that a person can read."""

from collections.abc import Collection
from functools import lru_cache

from sayso.methods.parsing import Parse
from sayso.methods.suggestions.constituents import Node, constituents
from sayso.methods.suggestions.groups import groups_of

# Token n-grams are one family, divided by length as in the paper's Table 2.
WORD_FAMILIES = ("characters", "token", "token 2-gram", "token 3-gram", "token 4-gram")
SYNTAX_FAMILIES = ("main clause", "rewrite", "syntactic n-gram")
FAMILIES = (*WORD_FAMILIES, *SYNTAX_FAMILIES)

Features = dict[str, list[str]]
"""By family. A feature that occurs twice is listed twice."""

_CHARACTERS = range(3, 10)
_FURTHEST_SISTER = 5


def features(parse: Parse, families: Collection[str] = FAMILIES) -> Features:
    groups = groups_of(parse)
    found = _of_syntax(parse, groups)
    if any(family in families for family in WORD_FAMILIES):
        found |= _of_words(parse, groups)
    return {family: found[family] for family in families}


def _of_words(parse: Parse, groups: list[str | None]) -> Features:
    """As in `##Allow#` and `It /MD be GrpADJgoodJJ`: # is a space or outside, and / marks a tag."""
    padded = f"##{parse.text.replace(' ', '#')}##"
    found = {"characters": [padded[place] for place in _slices(len(padded))], "token": parse.words}
    slots = [
        (word, f"/{tag}", group + tag) if group else (word, f"/{tag}")
        for word, tag, group in zip(parse.words, parse.tags, groups, strict=True)
    ]
    bigrams: list[str] = []
    trigrams: list[str] = []
    fourgrams: list[str] = []
    # The n-grams that end at the last token, each with the space that the next word needs.
    one: list[str] = ["# "]
    two: list[str] = []
    three: list[str] = []
    for slot in [*slots, ("#",)]:
        fourgrams += [gram + filler for gram in three for filler in slot]
        trigrams += (three := [gram + filler for gram in two for filler in slot])
        bigrams += (two := [gram + filler for gram in one for filler in slot])
        one = [filler + " " for filler in slot]
        two, three = [gram + " " for gram in two], [gram + " " for gram in three]
    return found | {"token 2-gram": bigrams, "token 3-gram": trigrams, "token 4-gram": fourgrams}


@lru_cache(256)
def _slices(length: int) -> list[slice]:
    return [slice(start, start + n) for n in _CHARACTERS for start in range(length - n + 1)]


def _of_syntax(parse: Parse, groups: list[str | None]) -> Features:
    """Each feature comes bare, with every daughter's lemma, and with groups for lemmas in one."""
    lemmas = [lemma.lower() for lemma in parse.lemmas]

    def spellings(node: Node) -> tuple[str, str, str]:
        bare = f"{node.function}:{node.category}"
        lexical, group = f"{bare}({lemmas[node.token]})", groups[node.token]
        return bare, lexical, f"{bare}({group})" if group else lexical

    root = constituents(parse)
    clauses: list[str] = []
    rewrites: list[str] = []
    grams: list[str] = []
    mothers: list[tuple[Node, tuple[str, str, str] | None]] = [(root, None)]
    for mother, spelt in mothers:
        sisters = [spellings(daughter) for daughter in mother.daughters]
        mothers += [
            pair for pair in zip(mother.daughters, sisters, strict=True) if pair[0].daughters
        ]
        for version, labels in enumerate(zip(*sisters, strict=True)):
            if version == 2 and all(each[1] is each[2] for each in sisters):
                break
            rewrites.append(f"{mother.category} > {' '.join(labels)}")
            for place, label in enumerate(labels, 1):
                first = f"{mother.category} > {label}"
                grams += [f"{first} {other}" for other in labels[place : place + _FURTHEST_SISTER]]
                grams.append(f"{spelt[version]} > {label}" if spelt else first)
        if mother.function == "UTT":
            clauses += _main_clause(mother, lemmas, groups)
    return {"main clause": clauses, "rewrite": rewrites, "syntactic n-gram": grams}


def _main_clause(clause: Node, lemmas: list[str], groups: list[str | None]) -> list[str]:
    """Its functions in order with the verb phrase written out, as in `SU MD VB CS A`."""
    parts = [
        (node.category if daughter.function == "V" else node.function, node.token)
        for daughter in clause.daughters
        for node in (daughter.daughters if daughter.function == "V" else [daughter])
        if node.function != "NOFUpunc"
    ]
    return [
        " ".join(label for label, _ in parts),
        " ".join(f"{label}({lemmas[token]})" for label, token in parts),
        " ".join(f"{label}({groups[token] or lemmas[token]})" for label, token in parts),
    ]

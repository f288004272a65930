"""From a dependency parse to constituents with a function and a category, after TOSCA.

"It would be nice if it synced." becomes

    ROOT -> UTT:S(be) NOFUpunc:.(.)
    S    -> SU:NP(it) V:VP(be) CS:AJP(nice) A:SBAR(if)
    VP   -> AVB:MD(would) MVB:VB(be)
    SBAR -> SUB:IN(if) SU:NP(it) V:VP(sync)
"""

from typing import NamedTuple

from sayso.methods.parsing import Parse

_RELATIONS_BY_FUNCTION = {
    "UTT": "ROOT",  # utterance
    "SU": "nsubj nsubjpass csubj csubjpass",  # subject
    "PRSU": "expl",  # provisional subject
    "OD": "dobj ccomp xcomp",  # direct object
    "OI": "dative",  # indirect object
    "CS": "acomp attr",  # subject complement
    "CO": "oprd",  # object complement
    "A": "advmod advcl npadvmod prep agent neg prt",  # adverbial
    "AVB": "aux auxpass",  # auxiliary verb
    "SUB": "mark",  # subordinator
    "PC": "pobj pcomp",  # prepositional complement
    "DT": "det predet poss nummod quantmod",  # determiner
    "PREM": "amod compound nmod",  # premodifier
    "POM": "relcl acl appos case",  # postmodifier
    "COOR": "cc preconj",  # coordinator
    "CJ": "conj",  # conjoin
    "DISM": "intj",  # discourse marker
    "PARA": "parataxis",
    "NOFUpunc": "punct",
}
_FUNCTIONS = {
    relation: function
    for function, relations in _RELATIONS_BY_FUNCTION.items()
    for relation in relations.split()
}
# Words with these functions are not phrases, so their category is their tag.
_OF_WORDS = frozenset(["AVB", "SUB", "DT", "PREM", "COOR", "DISM", "NOFUpunc"])
_PHRASES = dict.fromkeys(["NN", "PR", "CD", "DT", "WP", "WD", "EX", "XX", "AD", "FW"], "NP")
_PHRASES |= {"JJ": "AJP", "RB": "AVP", "WR": "AVP", "IN": "PP", "TO": "PP"}
_FINITE = frozenset(["VBD", "VBP", "VBZ", "MD"])


class Node(NamedTuple):
    """`token` is the word that stands for the constituent: its head, or a subordinator."""

    function: str
    category: str
    token: int
    daughters: list["Node"]


def constituents(parse: Parse) -> Node:
    """The tree, whose leaves are the tokens. Its root has an UTT for each main clause."""
    dependents: list[list[int]] = [[] for _ in parse.words]
    roots: list[int] = []
    for token, head in enumerate(parse.heads):
        (roots if head == token else dependents[head]).append(token)
    from_the_top = roots.copy()
    for token in from_the_top:
        from_the_top += dependents[token]
    nodes: dict[int, Node] = {}
    for token in reversed(from_the_top):
        nodes[token] = _constituent(parse, token, dependents[token], nodes)
    top = []
    for root in roots:
        top.append(nodes[root])
        if nodes[root].daughters and nodes[root].daughters[-1].function == "NOFUpunc":
            top.append(nodes[root].daughters.pop())
    return Node("", "ROOT", -1, top)


def _constituent(parse: Parse, head: int, dependents: list[int], nodes: dict[int, Node]) -> Node:
    tag = parse.tags[head]
    function = _FUNCTIONS.get(parse.relations[head], "NOFU")
    is_verb = tag[:2] in ("VB", "MD")
    if not dependents and (function in _OF_WORDS or not (is_verb or tag[:2] in _PHRASES)):
        return Node(function, tag, head, [])
    before = [nodes[token] for token in dependents if token < head]
    after = [nodes[token] for token in dependents[len(before) :]]
    if is_verb:
        return _clause(parse, function, head, before, after)
    daughters = [*before, Node("HD", tag, head, []), *after]
    if dependents:
        for place, daughter in enumerate(daughters):
            if daughter.function == "A":
                daughters[place] = Node("PREM" if place < len(before) else "POM", *daughter[1:])
    return Node(function, _PHRASES.get(tag[:2], "XP"), head, daughters)


def _clause(parse: Parse, function: str, verb: int, before: list[Node], after: list[Node]) -> Node:
    # The verb phrase runs from the first auxiliary after the subject to the main verb. One that
    # comes before the subject, as in a question, stays a daughter of the clause.
    first = len(before)
    for place in reversed(range(first)):
        if before[place].function == "AVB":
            first = place
        elif before[place].function != "A":
            break
    verbs = [*before[first:], Node("MVB", parse.tags[verb], verb, [])]
    daughters = [*before[:first], Node("V", "VP", verb, verbs), *after]
    is_finite = function == "UTT" or verbs[0].category in _FINITE
    for daughter in before:
        if daughter.function == "SUB":
            return Node(function, "SBAR", daughter.token, daughters)
        is_finite = is_finite or daughter.function == "SU"
    return Node(function, "S" if is_finite else "VBx", verb, daughters)

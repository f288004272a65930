"""The four word groups that can stand in for a word in a feature."""

from functools import cache

from sayso.methods.parsing import Parse
from sayso.text.wordlists import word_list

# Each group, and the start of the tags under which a word belongs to it.
GROUPS = {"ADJgood": "JJ", "ADVinten": "RB", "Vadvise": "VB", "ADVdescr": "RB"}


def group_words(group: str) -> tuple[str, ...]:
    return word_list(__package__, "en", f"group-{group.lower()}")


def groups_of(parse: Parse) -> list[str | None]:
    """Each token's group, as in `GrpADJgood`. A verb is looked up by its lemma."""
    members = _members()
    return [
        members.get(((lemma if tag[:2] == "VB" else word).lower(), tag[:2]))
        for word, lemma, tag in zip(parse.words, parse.lemmas, parse.tags, strict=True)
    ]


@cache
def _members() -> dict[tuple[str, str], str]:
    return {
        (word, tag): f"Grp{group}" for group, tag in GROUPS.items() for word in group_words(group)
    }

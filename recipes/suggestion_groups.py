"""List the candidates for the four word groups of `suggestion-odds`.

    python recipes/suggestion_groups.py DATA

Runs the paper's expressions over the English corpora that sayso may learn from. Each group's
matches are printed commonest first, with a + before those that the group's file lacks. The files
are cleaned and completed from this list, and an expression may use the groups before it.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from sources import unlabelled_documents

from sayso.methods.suggestions.groups import group_words

_MODAL = "(?:would|could|might|may|'d)"
_ADVISE = "(?:suggest|advise|propose|request)"
# The paper's own expression comes first. It searched a trillion words, and these corpora are
# too small to do without the looser ones.
EXPRESSIONS = {
    "ADJgood": [rf"it ?{_MODAL} be (\w+) (?:to|if)", rf"{_MODAL} be \w+ (\w+) (?:to|if)"],
    "ADVinten": [
        rf"{_MODAL} be (\w+) (?:$ADJgood) (?:to|if)",
        r"(?:be|is|was) (\w+ly) (?:$ADJgood)",
    ],
    "Vadvise": [
        rf"(?:i|we) {_ADVISE} you to (\w+)",
        rf"(?:{_ADVISE}|recommend|urge)(?: that)?(?: you| they)(?: to)? (\w+)",
        r"(?:please|should|be sure to|(?:nice|great|better) to) (\w+)",
    ],
    "ADVdescr": [
        rf"{_ADVISE} that you (\w+) (?:$Vadvise)",
        r"(?:you|they) should (\w+) (?:$Vadvise)",
    ],
}


def main(data: Path) -> None:
    corpus = "\n".join(
        " ".join(document.text.lower().replace("’", "'").split())
        for document in unlabelled_documents(data)
        if document.lang == "en" and document.source.startswith("corpora/")
    )
    for group, expressions in EXPRESSIONS.items():
        kept = group_words(group)
        for expression in expressions:
            filled = re.sub(r"\$(\w+)", lambda name: "|".join(group_words(name[1])), expression)
            found = Counter(re.findall(rf"\b{filled}\b", corpus))
            print(f"\n{group}: {expression}\n{len(found)} words, {len(found.keys() & kept)} kept")
            print(*(f"{'+' * (word not in kept)}{word}" for word, _ in found.most_common()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

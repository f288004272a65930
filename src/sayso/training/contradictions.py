"""Finding repeated sentences whose labels disagree."""

import warnings
from collections import defaultdict
from collections.abc import Sequence

from sayso.errors import SaysoError
from sayso.evaluation.folds import repeat_key
from sayso.records import LabelledSentence

_MOST_CONTRADICTED = 0.25
_SHOWN = 3


def check_consistent(sentences: Sequence[LabelledSentence]) -> None:
    """Warn of sentences said both to hold a kind and not to, and refuse a set with many."""
    rows: dict[tuple[str, str], dict[bool, LabelledSentence]] = defaultdict(dict)
    for sentence in sentences:
        said = dict.fromkeys(sentence.complete, False) | dict(sentence.verdicts)
        for kind, holds in (said | {label.kind: True for label in sentence.labels}).items():
            rows[repeat_key(sentence.text), kind].setdefault(holds, sentence)
    clashes = {key: sides for key, sides in rows.items() if len(sides) == 2}
    if not clashes:
        return
    contradicted, distinct = (len({text for text, _ in each}) for each in (clashes, rows))
    shown = "; ".join(
        f"row {sides[True].id} has a {kind} and row {sides[False].id} has none"
        for (_, kind), sides in list(clashes.items())[:_SHOWN]
    )
    problem = (
        f"the labels contradict each other on {contradicted:,} of {distinct:,} distinct "
        f"sentences: {shown}."
    )
    if contradicted > _MOST_CONTRADICTED * distinct:
        raise SaysoError(f"{problem} Keep one label for each, and train again.")
    warnings.warn(f"{problem} Both sides are learnt, so mend them if you can.", stacklevel=2)

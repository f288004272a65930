"""A tagger's beliefs as soft labels, for another network to learn from."""

from collections.abc import Sequence
from dataclasses import replace

from sayso.mining.model import Model
from sayso.mining.tagger import Tagger
from sayso.records import KINDS, Label

_LEAST_CHANCE = 0.025
_LEAST_DESCRIBED = 0.3


class Teacher:
    def __init__(self, model: Model) -> None:
        self._tagger = Tagger(model, min_score=model.scoring.score(_LEAST_DESCRIBED))

    def soft_labels(self, sentences: Sequence[str]) -> list[tuple[Label, ...]]:
        """Every likely span with its chance. The best of each finding's spans has its details."""
        found: list[dict[tuple[str, int, int], Label]] = [{} for _ in sentences]
        for window, reading in self._tagger.read(sentences):
            chances: dict[tuple[str, int, int], float] = {}
            for kind, candidates in reading.candidates.items():
                for first, last, chance in candidates:
                    if extent := window.extent((first, last)):
                        key = KINDS[kind], *extent
                        chances[key] = chances.get(key, 0.0) + chance
            chosen = filter(None, (self._tagger.label(window, each) for each in reading.chosen))
            described = {(each.kind, each.start, each.end): each for each in chosen}
            for key, chance in chances.items():
                # Overlapping windows see a span twice, and the surer sight stands.
                earlier = found[window.sentence].get(key)
                if chance >= (earlier.chance if earlier else _LEAST_CHANCE):
                    label = described.get(key, Label(*key))
                    found[window.sentence][key] = replace(label, chance=min(chance, 1.0))
        return [tuple(labels.values()) for labels in found]

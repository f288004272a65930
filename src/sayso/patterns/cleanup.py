"""From raw H-groups to a short, ranked list of flat patterns that the clauses bear out."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from sayso.patterns.clauses import Clauses
from sayso.patterns.matching import Matches, Parts, Run, stretches
from sayso.patterns.tokens import Flags, function_words
from sayso.text.wordlists import word_list

Flat = tuple[tuple[Run, ...], ...]

_FEWEST_MATCHES = 3
# Beyond the size that the regime trusts, a V-group keeps only the members that recur.
_SMALL_SLOT = 5
_WIDEST_SLOT = 12
_REPEATED_SHARE = 0.7
_WITHOUT_TERM = 0.2


class Cleaner:
    def __init__(self, clauses: Clauses) -> None:
        self._text, self._term = clauses.text, clauses.term
        function = function_words(clauses.collection.lang)
        self._is_content = np.array([word not in function for word in clauses.words])
        self._is_content[self._term] = False
        conjunctions = word_list(__package__, clauses.collection.lang, "conjunctions")
        self._conjunctions = {clauses.collection.numbers.get(word) for word in conjunctions}

    def cleaned(self, raw: Iterable[Parts]) -> list[tuple[Flat, float]]:
        """Patterns with their scores, best first."""
        tidy = self._tidied(filter(self._is_relevant, map(self._trimmed, raw)))
        while (merged := self._tidied(self._merged(tidy))).keys() != tidy.keys():
            tidy = merged
        scores = {flat: self.score(matches) for flat, matches in tidy.items()}
        ranked = sorted(tidy, key=lambda flat: (-scores[flat], -len(tidy[flat]), flat))
        is_told = np.zeros(len(self._text.symbols), bool)
        return [(flat, scores[flat]) for flat in ranked if self._tells_more(tidy[flat], is_told)]

    def score(self, matches: Matches) -> float:
        """0 for function words alone. It grows with the root of the number of content words
        matched, and with the logarithm of their variety."""
        symbols = self._text.symbols[stretches(matches.starts, matches.ends)]
        _, uses = np.unique(symbols[self._is_content[symbols]], return_counts=True)
        shares = uses / uses.sum()
        variety = 1 - float(shares @ np.log(shares))
        nearness = max(
            _WITHOUT_TERM, min(1, np.count_nonzero(symbols == self._term) / max(1, len(matches)))
        )
        return round(math.sqrt(uses.sum()) * variety * nearness, 2)

    def _trimmed(self, parts: Parts) -> Parts:
        """Without conjunctions at its edges. ADIOS likes them, since anything can follow one."""
        trimmed = list(parts)
        for edge, rest in ((0, slice(1, None)), (-1, slice(-1))):
            if trimmed:
                runs = {r[rest] if r[edge] in self._conjunctions else r for r in trimmed[edge]}
                trimmed[edge] = sorted(runs - {()})
                if runs == {()}:
                    del trimmed[edge]
        return trimmed

    def _is_relevant(self, parts: Parts) -> bool:
        """Away from the term, it takes two content words to say something."""
        if len(parts) < 2 or not all(parts):
            return False
        has_term = any(self._term in run for runs in parts for run in runs)
        return has_term or sum(any(map(self._has_content, runs)) for runs in parts) > 1

    def _tidied(self, patterns: Iterable[Parts]) -> dict[Flat, Matches]:
        """Each pattern with only the alternatives that occur in their position."""
        tidy = {}
        for parts in dict.fromkeys(tuple(map(tuple, each)) for each in patterns):
            while len(matches := self._text.find(parts).apart()) >= _FEWEST_MATCHES:
                pruned = tuple(
                    piece
                    for runs, chosen in zip(parts, matches.choices.T, strict=True)
                    for piece in _factored(self._attested(runs, np.bincount(chosen).tolist()))
                )
                if pruned == parts and self._is_relevant(pruned):
                    tidy[pruned] = matches
                if pruned == parts or not all(pruned):
                    break
                parts = pruned
        return tidy

    def _attested(self, runs: tuple[Run, ...], counts: list[int]) -> list[Run]:
        uses = {run: count for run, count in zip(runs, counts, strict=False) if count}
        seen = sorted(uses, key=lambda run: -uses[run])
        seen = [run for run in seen if self._term in run] or seen
        # "the" among "large" and "quiet" would swamp them, and is no choice of the same kind.
        if len(telling := [run for run in seen if self._has_content(run)]) > 1:
            seen = telling
        if len(seen) > _SMALL_SLOT:
            seen = [run for run in seen if uses[run] > 1][:_WIDEST_SLOT]
        return sorted(seen)

    def _merged(self, patterns: Iterable[Flat]) -> Iterator[Parts]:
        """Patterns that differ in one part become one, with the alternatives of all."""
        siblings: dict[tuple[Flat, bool, Flat], list[Flat]] = defaultdict(list)
        waiting = dict.fromkeys(patterns)
        for flat in waiting:
            for p, runs in enumerate(flat):
                before, after = flat[:p], flat[p + 1 :]
                shared = [run for part in before + after for run in part]
                is_anchored = (self._term,) in shared or any(map(self._has_content, shared))
                if is_anchored and (self._term,) not in runs:
                    siblings[before, any(map(self._has_content, runs)), after].append(flat)
        for (before, _, after), alike in sorted(siblings.items(), key=lambda each: -len(each[1])):
            if len(alike := [flat for flat in alike if flat in waiting]) > 1:
                yield (*before, sorted({run for f in alike for run in f[len(before)]}), *after)
                for flat in alike:
                    del waiting[flat]
        yield from waiting

    def _has_content(self, run: Run) -> bool:
        return any(self._is_content[symbol] for symbol in run)

    def _tells_more(self, matches: Matches, is_told: Flags) -> bool:
        """Whether better patterns leave enough of this one's words unmatched. If so, marks them."""
        places = stretches(matches.starts, matches.ends)
        content = places[self._is_content[self._text.symbols[places]]]
        if is_told[content if len(content) else places].mean() >= _REPEATED_SHARE:
            return False
        is_told[places] = True
        return True


def _factored(runs: list[Run]) -> list[tuple[Run, ...]]:
    """Words that all alternatives start or end with become parts of their own. This is what
    turns ((to (combat|fight))|(to (slow|tackle))) into (to (combat|fight|slow|tackle))."""
    if runs and min(map(len, runs)) > 1:
        if len({run[0] for run in runs}) == 1:
            return [(runs[0][:1],), *_factored([run[1:] for run in runs])]
        if len({run[-1] for run in runs}) == 1:
            return [*_factored(sorted(run[:-1] for run in runs)), (runs[0][-1:],)]
    return [tuple(runs)]

"""From raw H-groups to a short, ranked list of flat patterns that the clauses bear out."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from sayso.patterns.clauses import Clauses
from sayso.patterns.matching import Matches, Parts, Run, stretches
from sayso.patterns.tokens import BREAK, Flags, Ints, function_words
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
        self._is_content[[BREAK, self._term]] = False
        conjunctions = word_list(__package__, clauses.collection.lang, "conjunctions")
        self._conjunctions = {clauses.collection.numbers.get(word) for word in conjunctions}

    def cleaned(self, raw: Iterable[Parts]) -> list[tuple[Flat, float]]:
        """Patterns with their scores, best first."""
        whole = (self._trimmed(each) for parts in raw for each in self._with_term_apart(parts))
        tidy = self._tidied(filter(self._is_relevant, whole))
        while (merged := self._tidied(self._merged(tidy))).keys() != tidy.keys():
            tidy = merged
        tidy = self._tidied(self._completed(*each) for each in tidy.items())
        scores = {flat: self.score(matches) for flat, matches in tidy.items()}
        ranked = sorted(tidy, key=lambda flat: (-scores[flat], -len(tidy[flat]), flat))
        is_told = np.zeros(len(self._text.symbols), bool)
        return [(flat, scores[flat]) for flat in ranked if self._tells_more(tidy[flat], is_told)]

    def score(self, matches: Matches) -> float:
        """0 for function words alone. It grows with the root of the number of content words
        matched, and with the logarithm of their variety. It falls where one slot's filler
        foretells another's, since that is several phrases and not one with choices."""
        symbols = self._text.symbols[stretches(matches.starts, matches.ends)]
        if not len(content := symbols[self._is_content[symbols]]):
            return 0.0
        nearness = 1 if self._term in symbols else _WITHOUT_TERM
        dependence = sum(map(_entropy, matches.choices.T)) - _entropy(matches.wordings())
        variety = 1 + _entropy(content)
        return round(math.sqrt(len(content)) * variety * nearness * math.exp(-2 * dependence), 2)

    def _with_term_apart(self, parts: Parts) -> Iterator[Parts]:
        """The term as a part of its own. Where it was inside a V-group, that takes a pattern for
        the members with words before it, one for those with words after it, and so on."""
        for p, runs in enumerate(parts):
            cuts = [(run, run.index(self._term)) for run in runs if self._term in run]
            shapes: dict[tuple[bool, bool], list[tuple[Run, ...]]] = defaultdict(list)
            for run, at in cuts:
                pieces = run[:at], (self._term,), run[at + 1 :]
                shapes[at > 0, at + 1 < len(run)].append(tuple(filter(None, pieces)))
            for alike in shapes.values():
                columns = (sorted({*column}) for column in zip(*alike, strict=True))
                yield (*parts[:p], *columns, *parts[p + 1 :])
            if cuts:
                return
        yield parts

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

    def _completed(self, flat: Flat, matches: Matches) -> Parts:
        """A slot of content words gains any that fills it half as often as its commonest member.

        A V-group is gathered in one window, which can lack the commonest filler of all.
        """
        parts: list[Sequence[Run]] = list(flat)
        for p, runs in enumerate(flat):
            if len(runs) == 1 or not all(map(self._has_content, runs)):
                continue
            places = self._text.find(flat[:p]).ends if p else self._text.find(flat[1:]).starts - 1
            fewest = max(_FEWEST_MATCHES, np.bincount(matches.choices[:, p]).max() / 2)
            words = np.flatnonzero(np.bincount(self._text.symbols[places]) >= fewest)
            if others := [(word,) for word in words[self._is_content[words]].tolist()]:
                uses = np.bincount(
                    self._text.find((*flat[:p], others, *flat[p + 1 :])).choices[:, p]
                )
                parts[p] = sorted({*runs, *(others[k] for k in np.flatnonzero(uses >= fewest))})
        return parts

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


def _entropy(values: Ints) -> float:
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return -float(shares @ np.log(shares))

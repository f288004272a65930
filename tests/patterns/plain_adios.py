"""ADIOS with nothing clever in it, to check the fast one against.

An element is a frozenset of symbols. Words are strings, and pattern n is the integer n.
"""

import math
from functools import cache

BEGIN, END = object(), object()


@cache
def log_tail(k, m, chance):
    terms = [
        math.log(math.comb(m, x)) + x * math.log(chance) + (m - x) * math.log1p(-chance)
        for x in range(k + 1)
    ]
    return max(terms) + math.log(sum(math.exp(term - max(terms)) for term in terms))


def plain(symbols):
    return [frozenset([symbol]) for symbol in symbols]


class PlainAdios:
    def __init__(self, sentences, settings):
        self.settings = settings
        self.paths = [[BEGIN, *sentence.split(), END] for sentence in sentences]
        self.patterns, self.classes = [], []
        self.places = cache(self._places)
        if settings.schedule == "phased":
            self.sweep(generalise=False, bootstrap=False)
            self.sweep(generalise=True, bootstrap=False)
        while self.sweep(generalise=True, bootstrap=True):
            pass

    def sweep(self, **abilities):
        leaders = (self.leader(plain(path), **abilities) for path in self.paths)
        return sum(self.rewire(leader) for leader in leaders if leader)

    def _places(self, elements):
        """Where the elements match, as (path, start). None matches anything."""
        if not elements:
            return [(path, i) for path in self.paths for i in range(len(path))]
        step, last = len(elements) - 1, elements[-1]
        return [
            (path, i)
            for path, i in self.places(elements[:-1])
            if i + step < len(path) and (last is None or path[i + step] in last)
        ]

    def fillers(self, elements, position):
        return frozenset(path[i + position] for path, i in self.places(tuple(elements)))

    def candidates(self, q):
        """(score, a, b) for each significant span."""

        @cache
        def n(i, j):
            return len(self.places(tuple(q[i : j + 1])))

        def drop(shorter, run, longer):
            chance = self.settings.eta * (run / shorter)
            return log_tail(longer, run, chance) if longer < run * chance else math.inf

        for a in range(1, len(q) - 2):
            for b in range(a + 1, len(q) - 1):
                right = min(drop(n(i, b - 1), n(i, b), n(i, b + 1)) for i in range(a + 1))
                left = min(drop(n(a + 1, j), n(a, j), n(a - 1, j)) for j in range(b, len(q)))
                score = max(left, right)
                if self.settings.pairing == "mean" and score < math.inf:
                    score += math.log1p(math.exp(-abs(left - right))) - math.log(2)
                if score < math.log(self.settings.alpha):
                    yield score, a, b

    def leader(self, q, generalise, bootstrap):
        found = [(score, q[a : b + 1]) for score, a, b in self.candidates(q)]
        size = self.settings.window
        for at in range(len(q) - size + 1 if generalise else 0):
            context, narrowed = q.copy(), q.copy()
            ends = [q[at], *[None] * (size - 2), q[at + size - 1]]
            for t in range(1, size - 1 if bootstrap else 1):
                seen = self.fillers(ends, t)
                fits = [(len(c & seen) / len(c), c) for c in self.classes if q[at + t] <= c]
                overlap, chosen = max(fits, key=lambda fit: fit[0], default=(0, None))
                if overlap > self.settings.omega:
                    context[at + t], narrowed[at + t] = chosen, chosen & seen
            for slot in range(at + 1, at + size - 1):
                found += self.slot_candidates(context, narrowed, at, slot)
        return min(found, key=lambda each: each[0], default=(0, None))[1]

    def slot_candidates(self, context, narrowed, at, slot):
        general, kept = context.copy(), narrowed.copy()
        window = [*context[at:slot], None, *context[slot + 1 : at + self.settings.window]]
        members = self.fillers(window, slot - at)
        if len(members) > 1:
            general[slot] = kept[slot] = members
        is_new = len(members) > 1 and members not in self.classes
        return [
            (score, kept[a : b + 1])
            for score, a, b in self.candidates(general)
            if a <= slot <= b or not is_new
        ]

    def rewire(self, elements):
        size = len(elements)

        def is_significant(path, i):
            q = [*plain(path[:i]), *elements, *plain(path[i + size :])]
            return any((a, b) == (i, i + size - 1) for _, a, b in self.candidates(q))

        matches = {
            (id(path), i)
            for path, i in self.places(tuple(elements))
            if self.settings.mode == "a" or is_significant(path, i)
        }
        if not matches:
            return False
        count = 0
        for path in self.paths:
            rewritten, i = [], 0
            while i < len(path):
                is_match = (id(path), i) in matches
                rewritten.append(len(self.patterns) if is_match else path[i])
                i, count = i + (size if is_match else 1), count + is_match
            path[:] = rewritten
        self.patterns.append((elements, count))
        self.classes += [c for c in dict.fromkeys(elements) if len(c) > 1 and c not in self.classes]
        self.places.cache_clear()
        return True

"""Grouping phrases that say the same thing.

A group is defined by keys: one sense, or two. A phrase joins only if it has a key's senses, is
mostly about them, and does not lean against the group. So every member shares something that a
reader can point to, and a phrase that fits nowhere is left out. The cost is linear in the phrases.
"""

import heapq
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sayso.analysis.meaning import Meanings
from sayso.analysis.stance import Stances
from sayso.analysis.vectors import Flags, Floats, Ints, unit

UNGROUPED = -1
VAGUE = -2
"""The group of phrases that name nothing, such as "please fix it"."""

# A narrow word, such as "debugger", settles what a phrase is about. A broad one must stand alone.
_NEAR_ONE_SENSE = (0.45, 0.55, 0.85)
_OFTEN_ALONE = (0.05, 0.25)
_EVERYWHERE = 0.06
_NEAR_TWO_SENSES = 0.66
_LEAST_GAIN = 0.66
_GAIN_FROM = 0.5
_MOST_SENSES = 10
_MOST_KEYS = 1500
_SAME_GROUP = 0.74
_SPECIAL_CASE = 0.5
_CLEAR_LEANING = 0.3
_SAMPLE = 200
_BITS = 1 << np.arange(32)


class _Matches(NamedTuple):
    """Phrase `phrase[i]` has the key `key[i]`, at cosine `nearness[i]`. Sorted by key.

    A key is two senses, as the digits of a number. They are the same where it has only one.
    """

    key: Ints
    phrase: Ints
    nearness: Floats


class _Core(NamedTuple):
    """One key's matches, and the phrases among them that it won."""

    senses: frozenset[int]
    matches: slice
    members: Ints


def group_phrases(meanings: Meanings, stances: Stances, counted: Flags, fewest: int) -> Ints:
    """Each phrase's group, from 0, or UNGROUPED or VAGUE.

    At least `fewest` of the `counted` phrases found a group, and then the others may join.
    """
    matches = _matches(meanings)
    cores = list(_cores(matches, stances, counted, fewest, len(meanings.vectors)))
    groups = np.full(meanings.size, UNGROUPED)
    best = np.zeros(meanings.size, np.float32)
    unions = _unions(cores, meanings, stances)
    for number, union in enumerate(unions):
        leaning = _majority(stances.at(np.concatenate([core.members for core in union])))
        for core in union:
            phrase, nearness = matches.phrase[core.matches], matches.nearness[core.matches]
            joins = (nearness > best[phrase]) & ~stances.at(phrase).oppose(leaning)[:, 0]
            groups[phrase[joins]], best[phrase[joins]] = number, nearness[joins]
    for members in members_by_group(groups).values():
        # Late joiners may bring a scale on which the founders were silent.
        groups[np.setdiff1d(members, _agreeing(members, stances))] = UNGROUPED
    is_subject = ~meanings.is_vague & np.isfinite(meanings.breadth)
    subjects = np.bincount(meanings.owner[is_subject[meanings.sense]], minlength=meanings.size)
    groups[(subjects == 0) & (groups == UNGROUPED)] = VAGUE
    return groups


def members_by_group(groups: Ints) -> dict[int, Ints]:
    """The places, in order, of each group from 0."""
    places = np.flatnonzero(groups >= 0)
    places = places[np.argsort(groups[places], kind="stable")]
    parts = np.split(places, np.flatnonzero(np.diff(groups[places])) + 1)
    return {int(groups[part[0]]): part for part in parts if len(part)}


def spread(places: Ints, most: int) -> Ints:
    """At most so many, evenly spaced."""
    return places if len(places) <= most else places[np.arange(most) * len(places) // most]


def _matches(meanings: Meanings) -> _Matches:
    is_key = ~meanings.is_vague[meanings.sense]
    lengths = np.bincount(meanings.owner[is_key], minlength=meanings.size)
    is_key &= lengths[meanings.owner] <= _MOST_SENSES
    owner, sense = meanings.owner[is_key], meanings.sense[is_key]
    nearness, weight = meanings.nearness()[is_key], meanings.weights[sense]
    width = len(meanings.vectors)
    # A word that people often say on its own is a subject in itself.
    alone = np.bincount(sense, nearness >= _NEAR_ONE_SENSE[-1], width)
    counts = np.bincount(sense, minlength=width)
    reliance = np.interp(alone / (counts + 3), _OFTEN_ALONE, (1, 0))
    breadth = (meanings.breadth + reliance) / 2
    near = nearness >= np.interp(breadth[sense], (-0.1, 0.1, 1), _NEAR_ONE_SENSE)
    near &= np.isfinite(breadth[sense])
    # One that is everywhere and seldom alone, as "driver" is for a taxi firm, is only a setting.
    near &= ~(_is_everywhere(counts, meanings) & (breadth > 0.7))[sense]
    parts = [(sense[near] * (width + 1), owner[near], nearness[near])]
    for gap in range(1, _MOST_SENSES):
        first = np.flatnonzero(owner[gap:] == owner[:-gap])
        second = first + gap
        pairs, inverse = np.unique(sense[first] * width + sense[second], return_inverse=True)
        between = _cosines(meanings.vectors, *np.divmod(pairs, max(width, 1)))[inverse]
        one, other = weight[first], weight[second]
        length = np.sqrt(one**2 + other**2 + 2 * one * other * between)
        both = (one * nearness[first] + other * nearness[second]) / length
        near = both >= _NEAR_TWO_SENSES
        parts.append((pairs[inverse[near]], owner[first[near]], both[near]))
    key, phrase, cosine = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((phrase, key))
    return _Matches(key[order], phrase[order], cosine[order])


def _is_everywhere(counts: Ints, meanings: Meanings) -> Flags:
    return counts > _EVERYWHERE * meanings.size + 20


def _cosines(vectors: Floats, first: Ints, second: Ints) -> Floats:
    parts = zip(*(np.array_split(x, 1 + len(x) // 20_000) for x in (first, second)), strict=True)
    return np.concatenate([np.einsum("ij,ij->i", vectors[a], vectors[b]) for a, b in parts])


def _cores(
    matches: _Matches, stances: Stances, counted: Flags, fewest: int, width: int
) -> Iterator[_Core]:
    """Time and again, the key that best accounts for the phrases still free."""
    starts = np.flatnonzero(np.diff(matches.key, prepend=-1))
    if not len(starts):
        return
    ends = np.append(starts[1:], len(matches.key))
    is_free = counted.copy()
    gains = (matches.nearness - _GAIN_FROM) * counted[matches.phrase]
    is_common = np.add.reduceat(counted[matches.phrase].astype(int), starts) >= fewest
    bounds = (-np.add.reduceat(gains, starts), starts, ends)
    queue = sorted(zip(*(each[is_common].tolist() for each in bounds), strict=True))
    found = 0
    while queue and found < _MOST_KEYS:
        _, start, end = heapq.heappop(queue)
        phrase = matches.phrase[start:end]
        free = phrase[is_free[phrase]]
        if len(free) < fewest or len(members := _agreeing(free, stances)) < fewest:
            continue
        gain = float(gains[start + np.searchsorted(phrase, members)].sum())
        if gain < _LEAST_GAIN:
            continue
        # A gain only falls, so one that still leads the queue is the best of all.
        if not queue or -gain <= queue[0][0]:
            is_free[members] = False
            found += 1
            yield _Core(
                frozenset(divmod(int(matches.key[start]), width)), slice(start, end), members
            )
        heapq.heappush(queue, (-gain, start, end))


def _unions(cores: list[_Core], meanings: Meanings, stances: Stances) -> list[list[_Core]]:
    """Cores that say one thing. Each joins a larger one directly, so no chain drifts off."""
    unions: list[list[_Core]] = []
    leaders = np.zeros((len(cores), meanings.vectors.shape[1]), np.float32)
    leanings = Stances(*np.zeros((2, len(cores)), np.int64))
    # "Waited 20 minutes" and "a long wait" differ only in broad words and in the setting.
    counts = np.bincount(meanings.sense, minlength=len(meanings.weights))
    is_minor = np.isinf(meanings.breadth) | (
        _is_everywhere(counts, meanings) & (meanings.breadth > 0.7)
    )
    essence = replace(meanings, weights=np.where(is_minor, meanings.weights / 3, meanings.weights))
    for core in cores:
        centre = unit(essence.phrase_vectors(spread(core.members, _SAMPLE)).sum(0))
        leaning = _majority(stances.at(core.members), _CLEAR_LEANING)
        similar = (leaders @ centre) * ~leanings.oppose(leaning)[:, 0]
        near = np.flatnonzero(similar >= _SPECIAL_CASE)
        hosts = [
            unions[at]
            for at in near[np.argsort(-similar[near], kind="stable")]
            if similar[at] >= _SAME_GROUP or _is_special_case(core, unions[at][0], meanings)
        ]
        if hosts:
            hosts[0].append(core)
        else:
            at = len(unions)
            leaders[at], leanings.up[at], leanings.down[at] = centre, leaning.up[0], leaning.down[0]
            unions.append([core])
    return unions


def _is_special_case(core: _Core, larger: _Core, meanings: Meanings) -> bool:
    """As "no bikes available at rush hour" is of "no bikes available"."""
    is_definite = len(larger.senses) > 1 or meanings.breadth[min(larger.senses)] < 0.5
    if not is_definite or 1.5 * len(core.members) > len(larger.members):
        return False
    held = meanings.senses_of(spread(core.members, _SAMPLE))
    return sum(map(larger.senses.issubset, held)) >= 0.7 * len(held)


def _agreeing(members: Ints, stances: Stances) -> Ints:
    own = stances.at(members)
    if not np.bitwise_or.reduce(own.up) & np.bitwise_or.reduce(own.down):
        return members
    return members[~own.oppose(_majority(own))[:, 0]]


def _majority(stances: Stances, least_share: float = 0) -> Stances:
    """One stance: on each scale, the side that more phrases take, if enough take it."""
    ups, downs = ((side[:, None] & _BITS != 0).sum(0) for side in stances)
    is_taken = np.maximum(ups, downs) > least_share * len(stances.up)
    sides = (is_taken & (ups > downs), is_taken & (ups <= downs))
    return Stances(*(np.array([_BITS[side].sum()]) for side in sides))

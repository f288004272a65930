"""Percentile bootstrap intervals. They use NumPy alone, so that the base install has them."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from sayso.evaluation.folds import repeat_key
from sayso.evaluation.scoring import MEASURES, Scores, summed
from sayso.records import LabelledSentence

RESAMPLES = 1000

_PERCENTILES = (2.5, 97.5)
_RESAMPLES_AT_ONCE = 50


def bootstrap(
    sentences: Sequence[LabelledSentence],
    table: NDArray[np.int32],
    prevalence: float | None,
    resamples: int,
    seed: int,
) -> list[dict[str, float]]:
    """`NAME_low` and `NAME_high` of each known measure, for each row of `Scores.rows`.

    `table` is the sentences' `count_table`. Sentences are drawn within each language. Repeats are
    drawn as one, since a copy is no new evidence.
    """
    langs = [sentence.lang for sentence in sentences]
    scores = summed(table, langs)
    if not (resamples and scores.counts):
        return [{} for _ in scores.rows()]
    totals = {}
    for lang in set(langs):
        chosen = [each == lang for each in langs]
        keys = [repeat_key(sentence.text) for sentence in compress(sentences, chosen)]
        generator = np.random.default_rng([seed, *lang.encode()])
        totals[lang] = _resampled(table[chosen], keys, resamples, generator)
    draws = [
        Scores.of({lang: totals[lang][draw] for lang in totals}, scores.counts).rows(prevalence)
        for draw in range(resamples)
    ]
    return [
        {
            f"{name}_{side}": float(bound)
            for name in MEASURES
            if (values := [row[name] for row in rows if row[name] is not None])
            for side, bound in zip(
                ("low", "high"), np.percentile(values, _PERCENTILES), strict=True
            )
        }
        for rows in zip(*draws, strict=True)
    ]


def _resampled(
    table: NDArray[np.int32], keys: Sequence[str], resamples: int, generator: np.random.Generator
) -> NDArray[np.float64]:
    """The sum of the table's rows in each resample."""
    places = {key: place for place, key in enumerate(sorted(set(keys)))}
    size = len(places)
    groups = np.zeros((size, table[0].size))
    np.add.at(groups, [places[key] for key in keys], table.reshape(len(table), -1).astype(float))
    sums = []
    for done in range(0, resamples, _RESAMPLES_AT_ONCE):
        drawn = generator.integers(size, size=(min(_RESAMPLES_AT_ONCE, resamples - done), size))
        sums.append(np.array([np.bincount(row, minlength=size) for row in drawn], float) @ groups)
    return np.concatenate(sums).reshape(resamples, *table.shape[1:])

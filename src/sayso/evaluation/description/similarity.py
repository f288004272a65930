"""How alike spans are: their tf-idf vectors in two dimensions, and the density there."""

import random
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import gaussian_kde
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.manifold import Isomap

from sayso.evaluation.description.counting import CELL

PROJECTIONS = ("isomap", "tsvd")
POINTS: dict[str, type] = CELL | {"text": str}
POINTS |= {f"{name}_{axis}": float for name in PROJECTIONS for axis in ("x", "y", "density")}
VECTORS = CELL | {"spans": int, "words": int, "projected": int}

FEWEST_SPANS = 10
MOST_SPANS = 2000
"""Isomap's memory grows with the square of this, so a larger set is sampled."""

_FEWEST_WORDS = 3


class Similarity(NamedTuple):
    """`words` is the size of the vectors, and `points` holds records in `POINTS`."""

    words: int
    points: list[dict[str, Any]]


def project(texts: Sequence[str], seed: int = 0) -> Similarity | None:
    """None if too few of the texts differ. Every text counts towards tf-idf, sampled or not."""
    vectoriser = TfidfVectorizer(token_pattern=r"\w+")
    words_in = vectoriser.build_analyzer()
    chosen = sorted(random.Random(seed).sample(range(len(texts)), min(len(texts), MOST_SPANS)))
    bags = [" ".join(sorted(words_in(texts[index]))) for index in chosen]
    distinct, places = np.unique(bags, return_inverse=True)
    if len(distinct) < FEWEST_SPANS or len(vectoriser.fit(texts).vocabulary_) < _FEWEST_WORDS:
        return None
    vectors = vectoriser.transform(distinct)
    # Copies would be each other's only neighbours and tear Isomap's graph apart, so it sees each
    # once. It warns when it joins the parts that remain.
    with warnings.catch_warnings(action="ignore"):
        planes = (
            Isomap(n_components=2).fit_transform(vectors)[places],
            TruncatedSVD(2, random_state=seed % 2**32).fit_transform(vectors[places]),
        )
    points: list[dict[str, Any]] = [{"text": texts[index]} for index in chosen]
    for name, plane in zip(PROJECTIONS, planes, strict=True):
        for point, (x, y), density in zip(points, plane.tolist(), _density(plane), strict=True):
            point |= {f"{name}_x": x, f"{name}_y": y, f"{name}_density": density}
    return Similarity(len(vectoriser.vocabulary_), points)


def _density(plane: NDArray[np.float64]) -> Sequence[float | None]:
    """A Gaussian kernel estimate by Scott's rule. Points that lie on one line have none."""
    try:
        return gaussian_kde(plane.T, bw_method="scott")(plane.T).tolist()
    except np.linalg.LinAlgError:
        return [None] * len(plane)

"""A vector for each word stem, in one space for all four languages."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sayso.records import LANGUAGES

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

TABLE = Path(__file__).parent / "weights" / "stems.npz"
FORMAT_VERSION = 1

_RANK_FULLY_TRUSTED = 3000
_MOST_SPELLING = 0.7


def unit(rows: NDArray[np.floating]) -> Floats:
    """Each row at length one. A row of zeros stays so."""
    lengths = np.sqrt(np.einsum("...i,...i->...", rows, rows))[..., None]
    return (rows / np.maximum(lengths, 1e-9)).astype(np.float32, copy=False)


def stem_vectors(stems: Sequence[tuple[str, str]]) -> Floats:
    """A unit vector for each (language, stem).

    The rarer a stem, the less its learnt vector is trusted and the more its spelling counts, so
    that "jupyterhub" is near itself and its misspellings, and far from other unknown words.
    """
    places, table = _table()
    vectors = np.zeros((len(stems), table.shape[1]), np.float32)
    spelling = np.ones(len(stems), np.float32)
    for at, (lang, root) in enumerate(stems):
        for other in (lang, *LANGUAGES):
            if place := places.get(f"{other}:{root}"):
                vectors[at] = table[place[0]]
                rarity = np.log10(max(place[1] / _RANK_FULLY_TRUSTED, 1))
                spelling[at] = min(rarity, _MOST_SPELLING) if other == lang else _MOST_SPELLING
                break
    vectors = unit(vectors) * np.sqrt(1 - spelling**2)[:, None]
    for at in np.flatnonzero(spelling).tolist():
        vectors[at] += spelling[at] * _spelling_vector(stems[at][1], table.shape[1])
    return unit(vectors)


def stem_rank(lang: str, root: str) -> int:
    """Its place, from 1, among the language's stems by frequency. An unknown one comes last."""
    places, table = _table()
    return places.get(f"{lang}:{root}", (0, len(table)))[1] + 1


def similar_stems(vector: Floats, lang: str, most: int) -> list[tuple[str, float]]:
    """The language's stems nearest to a vector, each with its cosine."""
    roots, vectors = _of_language(lang)
    nearest = [roots[at] for at in np.argpartition(-(vectors @ vector), most)[:most].tolist()]
    cosines = stem_vectors([(lang, root) for root in nearest]) @ vector
    return list(zip(nearest, cosines.tolist(), strict=True))


@cache
def _of_language(lang: str) -> tuple[list[str], Floats]:
    places, table = _table()
    keys = [key for key in places if key.startswith(lang)]
    return [key[3:] for key in keys], unit(
        table[[places[key][0] for key in keys]].astype(np.float32)
    )


def _spelling_vector(root: str, width: int) -> Floats:
    marked = f"<{root[:20]}>"
    grams = [marked[at : at + 3].encode() for at in range(len(marked) - 2)]
    noise = b"".join(hashlib.shake_128(gram).digest(width) for gram in grams)
    return unit(np.frombuffer(noise, np.int8).reshape(-1, width).sum(0, dtype=np.float32))


@cache
def _table() -> tuple[dict[str, tuple[int, int]], NDArray[np.int8]]:
    """Each stem's row and its rank in its language, and the rows."""
    with np.load(TABLE) as stored:
        stems, table = stored["stems"].tobytes().decode().split("\n"), stored["vectors"]
    first_rows: dict[str, int] = {}
    places = {
        key: (row, row - first_rows.setdefault(key[:2], row)) for row, key in enumerate(stems)
    }
    return places, table

"""New sentences for a model to label, each the start of one sentence and the end of another.

There is too little real text for a small model to learn all that a larger one knows. A splice is
made where the two sentences share a word or two, so most still read as sentences.
"""

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from sayso.records import KINDS
from sayso.training.examples import Examples
from sayso.training.ragged import Integers, Ragged

_LONGEST = 72
_LEAST_INTEREST = 0.2
# Suggestions are the most varied kind, and the one that the models miss most.
_INTEREST = {"condition": 0.7, "suggestion": 1.3, "reason": 0.7}


def splice(parents: Examples, tokenizer: Tokenizer, count: int, seed: int) -> Ragged:
    """Up to `count` splices, drawn mostly from sentences with findings."""
    chooser, ids = np.random.default_rng(seed), parents.ids
    within = np.arange(len(ids.values)) - ids.starts[ids.owners]
    is_inner = (within > 1) & (within < ids.lengths[ids.owners] - 2)
    joints = np.flatnonzero(is_inner & _begins_a_word(tokenizer)[ids.values])
    owners = ids.owners[joints]
    weights = (_interest(parents) / ids.lengths)[owners]
    heads = chooser.choice(len(joints), count, p=weights / weights.sum())
    piece = ids.values[joints].astype(np.int64)
    pair = piece * tokenizer.get_vocab_size() + ids.values[joints - 1]
    by_pair, by_piece = (_partners(keys, weights, heads, chooser) for keys in (pair, piece))
    tails = np.where(owners[by_pair] != owners[heads], by_pair, by_piece)
    starts = np.column_stack([ids.starts[owners[heads]], joints[tails]])
    lengths = np.column_stack(
        [within[joints[heads]], ids.lengths[owners[tails]] - within[joints[tails]]]
    )
    kept = (owners[heads] != owners[tails]) & (lengths.sum(1) <= _LONGEST)
    return Ragged(
        ids.runs(starts[kept].ravel(), lengths[kept].ravel()).values, lengths[kept].sum(1)
    )


def _begins_a_word(tokenizer: Tokenizer) -> NDArray[np.bool_]:
    pieces = map(tokenizer.id_to_token, range(tokenizer.get_vocab_size()))
    return np.array([piece == "," or (len(piece) > 1 and piece[0] == "▁") for piece in pieces])


def _interest(parents: Examples) -> NDArray[np.float64]:
    chances = np.zeros((len(parents), len(KINDS)))
    kind, _, _, percent = parents.spans.values.T
    np.add.at(chances, (parents.spans.owners, kind), percent / 100)
    # The square root raises the doubtful ones.
    return _LEAST_INTEREST + np.sqrt(chances.clip(max=1)) @ [_INTEREST[kind] for kind in KINDS]


def _partners(
    keys: Integers, weights: NDArray[np.float64], heads: Integers, chooser: np.random.Generator
) -> Integers:
    """For each of the joints `heads`, one with the same key, drawn by weight."""
    order = np.argsort(keys, kind="stable")
    totals = np.concatenate([[0], weights[order].cumsum()])
    low, high = (np.searchsorted(keys[order], keys[heads], side) for side in ("left", "right"))
    drawn = np.searchsorted(totals, chooser.uniform(totals[low], totals[high]), "right") - 1
    return order[drawn.clip(low, high - 1)]

"""Cutting a multilingual Unigram vocabulary down to the pieces that some texts need."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence

from tokenizers import Regex, Tokenizer, normalizers
from tokenizers.models import Unigram

_MARKERS = ("<s>", "<pad>", "</s>", "<unk>")
_LAST_LATIN = "\u017f"


def cut_vocabulary(full: Tokenizer, samples: Iterable[Sequence[str]], size: int) -> Tokenizer:
    """A lower-casing tokenizer with `size` of the pieces of `full`. Each sample weighs the same.

    Lower case lets a review in capitals read like any other, and spends no pieces on case.
    """
    described = json.loads(full.to_str())
    scored = [(piece, score) for piece, score in described["model"]["vocab"]]
    lowering = _with_pieces(described, scored)
    use: Counter[int] = Counter()
    for sample in samples:
        counts = Counter(
            piece for coded in lowering.encode_batch_fast(sample) for piece in coded.ids
        )
        total = counts.total()
        use.update({piece: 10**9 * count // total for piece, count in counts.items()})
    letters = [
        index
        for index, (piece, _) in enumerate(scored)
        if len(piece) == 1 and piece <= _LAST_LATIN and piece == piece.lower()
    ]
    ranked = dict.fromkeys([*range(len(_MARKERS)), *letters, *(id for id, _ in use.most_common())])
    return _with_pieces(described, [scored[index] for index in sorted(list(ranked)[:size])])


def ids_in(full: Tokenizer, cut: Tokenizer) -> list[int]:
    """For each piece of `cut`, its id in `full`."""
    theirs, ours = full.get_vocab(), cut.get_vocab()
    return [theirs[piece] for piece in sorted(ours, key=ours.__getitem__)]


def _with_pieces(described: dict[str, object], pieces: list[tuple[str, float]]) -> Tokenizer:
    # With no added tokens, nothing looks for markers in the text before cutting it.
    tokenizer = Tokenizer.from_str(json.dumps({**described, "added_tokens": []}))
    tokenizer.model = Unigram(pieces, unk_id=_MARKERS.index("<unk>"))
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Replace(Regex("[’‘´`]"), "'"), normalizers.NFKC(), normalizers.Lowercase()]
    )
    return tokenizer

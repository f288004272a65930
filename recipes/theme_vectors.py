"""Rebuild the word vectors behind themes and why-questions. Needs transformers and PyTorch.

python recipes/theme_vectors.py DATA

Each common stem of the sources gets the teacher's vector for its commonest forms, read alone.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import torch
from sources import unlabelled_documents
from transformers import AutoModel, AutoTokenizer

from sayso.analysis.lexicon import stem, words_of
from sayso.analysis.vectors import FORMAT_VERSION, TABLE, unit

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
STEMS = {"en": 16_000, "es": 11_000, "fr": 9_000, "it": 10_000}
WIDTH = 192
STEMS_WITH_TWO_FORMS = 3_000
BATCH = 256
# Between plain principal components (0) and full whitening (1).
WHITENING = 0.5


def commonest_forms(counts: dict[str, Counter[str]]) -> dict[str, list[tuple[str, int]]]:
    """For each "language:stem", commonest first, the forms that stand for it and their counts."""
    chosen = {}
    for lang, size in STEMS.items():
        forms = defaultdict(list)
        for word, count in sorted(counts[lang].items(), key=lambda pair: (-pair[1], pair[0])):
            if word.isalpha():
                forms[stem(word, lang)].append((word, count))
        ranked = sorted(forms, key=lambda root: -sum(count for _, count in forms[root]))
        for rank, root in enumerate(ranked[:size]):
            chosen[f"{lang}:{root}"] = forms[root][: 1 + (rank < STEMS_WITH_TWO_FORMS)]
    return chosen


def teacher_vectors(words: list[str]) -> dict[str, np.ndarray]:
    model = AutoModel.from_pretrained(TEACHER, dtype=torch.bfloat16).eval()
    by_length = defaultdict(list)
    for word, ids in zip(
        words, AutoTokenizer.from_pretrained(TEACHER)(words).input_ids, strict=True
    ):
        by_length[len(ids)].append((word, ids))
    vectors = {}
    for alike in by_length.values():
        for first in range(0, len(alike), BATCH):
            batch, ids = zip(*alike[first : first + BATCH], strict=True)
            with torch.inference_mode():
                read = model(torch.tensor(ids)).last_hidden_state.float().mean(1).numpy()
            vectors.update(zip(batch, read, strict=True))
    return vectors


def write_table(forms: dict[str, list[tuple[str, int]]], vectors: dict[str, np.ndarray]) -> None:
    table = unit(
        np.array([sum(vectors[word] * count**0.5 for word, count in f) for f in forms.values()])
    )
    # The teacher gives all the words that it barely knows much the same vector. Centring and
    # whitening over the whole vocabulary, where such words abound, moves them apart.
    table -= table.mean(0)
    variances, axes = np.linalg.eigh(table.T @ table)
    table = unit(table @ axes[:, -WIDTH:] / variances[-WIDTH:] ** (WHITENING / 2))
    np.savez_compressed(
        TABLE,
        format_version=FORMAT_VERSION,
        stems=np.frombuffer("\n".join(forms).encode(), np.uint8),
        vectors=np.round(127 * table / np.abs(table).max(1, keepdims=True)).astype(np.int8),
    )


def main(data: Path) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for document in unlabelled_documents(data):
        counts[document.lang].update(set(words_of(document.text)))
    forms = commonest_forms(counts)
    write_table(forms, teacher_vectors(sorted({word for f in forms.values() for word, _ in f})))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Rebuild the word vectors behind themes and why-questions. Needs transformers and PyTorch.

python recipes/theme_vectors.py DATA

Each common stem of the sources gets the teacher's vector for its commonest forms. The teacher often
fails to place a lone word that is not English, so those are also read after the small word that
most often precedes them, as in "la ducha".
"""

import sys
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from sources import SourceDocument, unlabelled_documents
from transformers import AutoModel, AutoTokenizer

from sayso.analysis.lexicon import folded, keyed_list, stem, words_of
from sayso.analysis.vectors import FORMAT_VERSION, TABLE, unit

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
STEMS = {"en": 16_000, "es": 11_000, "fr": 9_000, "it": 10_000}
WIDTH = 192
STEMS_WITH_TWO_FORMS = 3_000
BATCH = 256
IN_CONTEXT = 0.8
FEWEST_WITH_A_LEAD = 20
# Between plain principal components (0) and full whitening (1).
WHITENING = 0.5

Forms = dict[str, list[tuple[str, int]]]


def commonest_forms(counts: dict[str, Counter[str]]) -> Forms:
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


def usual_leads(documents: list[SourceDocument]) -> dict[tuple[str, str], str]:
    """For each language and word, the filler that most often comes before it."""
    leads: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for lang in STEMS.keys() - {"en"}:
        fillers = set(keyed_list(lang, "roles")["filler"])
        texts = (words_of(each.text) for each in documents if each.lang == lang)
        for (lead, word), count in Counter(p for words in texts for p in pairwise(words)).items():
            if len(lead) > 1 and folded(lead) in fillers:
                leads[lang, word][lead] = count
    return {key: min(each, key=lambda lead: (-each[lead], lead)) for key, each in leads.items()}


def in_context(
    forms: Forms, alone: dict[str, np.ndarray], leads: dict[tuple[str, str], str]
) -> dict[tuple[str, str], np.ndarray]:
    """Each form's vector, moved by what its lead changes for it and not for every word."""
    vectors = {(key[:2], word): unit(alone[word]) for key in forms for word, _ in forms[key]}
    by_lead = defaultdict(list)
    for key in sorted(vectors.keys() & leads.keys()):
        by_lead[leads[key]].append(key)
    by_lead = {lead: keys for lead, keys in by_lead.items() if len(keys) >= FEWEST_WITH_A_LEAD}
    led = teacher_vectors([f"{lead} {word}" for lead in by_lead for _, word in by_lead[lead]])
    for lead, keys in by_lead.items():
        changes = np.array([unit(led[f"{lead} {key[1]}"]) - vectors[key] for key in keys])
        for key, change in zip(keys, changes - changes.mean(0), strict=True):
            vectors[key] = vectors[key] + IN_CONTEXT * change
    return vectors


def write_table(forms: Forms, vectors: dict[tuple[str, str], np.ndarray]) -> None:
    sums = [sum(vectors[key[:2], word] * n**0.5 for word, n in forms[key]) for key in forms]
    table = unit(np.array(sums))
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
    documents = list(unlabelled_documents(data))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        counts[document.lang].update(set(words_of(document.text)))
    forms = commonest_forms(counts)
    alone = teacher_vectors(sorted({word for each in forms.values() for word, _ in each}))
    write_table(forms, in_context(forms, alone, usual_leads(documents)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""The least work that the alternatives to `sayso mine` must do, for benchmarks/mining.py."""

import csv
import sys
from pathlib import Path

from sayso.mining.miner import usable_cores
from sayso.text.sentences import split_sentences

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BATCH = 64


def spacy_parse(reviews: list[str]) -> None:
    """Tags and dependencies only, on a process a core."""
    import spacy

    pipeline = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    print(sum(map(len, pipeline.pipe(reviews, batch_size=BATCH, n_process=usable_cores()))))


def minilm_forward(reviews: list[str]) -> None:
    """The forward pass only, in batches sorted by length so that little is padding."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(MINILM), AutoModel.from_pretrained(MINILM)
    sentences = [each.text for review in reviews for each in split_sentences(review, "en")]
    pieces = sorted(tokenizer(sentences, truncation=True, max_length=512)["input_ids"], key=len)
    with torch.inference_mode():
        for first in range(0, len(pieces), BATCH):
            model(
                **tokenizer.pad({"input_ids": pieces[first : first + BATCH]}, return_tensors="pt")
            )


if __name__ == "__main__":
    with Path(sys.argv[2]).open(encoding="utf-8", newline="") as file:
        texts = [row["review"] for row in csv.DictReader(file)]
    {"spacy": spacy_parse, "minilm": minilm_forward}[sys.argv[1]](texts)

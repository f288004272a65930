"""The CPU time of finders on English review sentences, and how much of it is spaCy's.

    python benchmarks/suggestions_reasons_speed.py DATA MODEL... [--sentences 100000]

A MODEL is what `--model` takes. Loading it, and splitting the reviews, are not timed.
"""

import random
import time
from collections.abc import Iterator
from pathlib import Path

import typer

from sayso import SplitDocument, read_documents
from sayso.methods.parsing import Parser
from sayso.mining.finder import load_finder
from sayso.mining.miner import split_document

CORPORA = ("airline", "apps", "clothing", "hotels-datafiniti", "uber")
REVIEWS_AT_ONCE = 500


def reviews(data: Path, sentences: int) -> Iterator[SplitDocument]:
    files = [data / "corpora" / f"reviews-en-{name}.jsonl.gz" for name in CORPORA]
    documents = list(read_documents(files, text_columns="text"))
    random.Random(0).shuffle(documents)
    for document in documents:
        if sentences <= 0:
            return
        source = split_document(document, "en")
        sentences -= len(source.sentences)
        yield from [source] if source.sentences else []


def main(data: Path, models: list[str], sentences: int = 100_000) -> None:
    sources = list(reviews(data, sentences))
    for model in models:
        finder = load_finder(model)
        started, spacy_before = time.process_time(), Parser.spacy_seconds
        count = 0
        for first in range(0, len(sources), REVIEWS_AT_ONCE):
            batch = sources[first : first + REVIEWS_AT_ONCE]
            finder.find(batch)
            count += sum(len(source.sentences) for source in batch)
            seconds, spacy = time.process_time() - started, Parser.spacy_seconds - spacy_before
            report = f"{model}: {count:,} sentences, {seconds:.1f} s, {count / seconds:,.0f}/s"
            if spacy:
                report += f"; spaCy took {spacy:.1f} s, the method added {seconds / spacy - 1:.1%}"
            print(f"\r{report}  ", end="", flush=True)
        print()


if __name__ == "__main__":
    typer.run(main)

"""The text that the bundled models may learn from. Anything not named here is never read."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_CORPORA = """
    climate-articles
    reviews-en-airline reviews-en-apps reviews-en-clothing reviews-en-electronics
    reviews-en-hotels reviews-en-hotels-datafiniti reviews-en-instant-pot reviews-en-michelin
    reviews-en-restaurants-yelp reviews-en-trustpilot-mixed reviews-en-uber reviews-en-umang
    reviews-en-zomato
    reviews-es-hotels-ahr reviews-es-hotels-short text-es-apps text-es-commonvoice text-es-films
    reviews-fr-bank reviews-fr-hotel reviews-fr-insurance text-fr-apps text-fr-chat text-fr-tatoeba
    reviews-it-app reviews-it-hotel-sentences text-it-apps text-it-blog text-it-chat
    text-it-commonvoice text-it-emoita text-it-essays text-it-podcast text-it-restaurants
    text-it-restaurants2 text-it-tweets
"""
_SUGGESTIONS = "apps-panichella negi-electronics negi-travel negi-tweets"

SOURCES = (
    *(f"corpora/{name}" for name in _CORPORA.split()),
    *(f"conditions/ciao-{lang}" for lang in ("en", "es", "fr", "it")),
    *(f"suggestions/{name}" for name in _SUGGESTIONS.split()),
)

INVENTED = "invented"
"""Unlabelled sentences that a language model wrote, in domains that the corpora lack."""

_INVENTED_FILE = Path(__file__).parent / "labels" / "invented-text.jsonl.gz"


class SourceDocument(NamedTuple):
    source: str
    id: str
    lang: str
    text: str


def unlabelled_documents(data: Path) -> Iterator[SourceDocument]:
    """Every document of the sources. Of a labelled set, only the train split's text."""
    for source in SOURCES:
        with gzip.open(data / f"{source}.jsonl.gz", "rt", encoding="utf-8") as lines:
            for row in map(json.loads, lines):
                if row.get("split", "train") == "train":
                    yield SourceDocument(source, row["id"], row["lang"], row["text"])


def invented_documents() -> Iterator[SourceDocument]:
    with gzip.open(_INVENTED_FILE, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            yield SourceDocument(INVENTED, row["id"], row["lang"], row["text"])

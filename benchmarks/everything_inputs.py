"""The inputs of benchmarks/everything.py: python everything_inputs.py DATA FOLDER SIZE

The reviews are real ones of up to 300 characters, a quarter in each language, from corpora that
benchmarks/mining.py does not use. Their dates and versions are invented.
"""

import json
import random
import sys
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import cycle, islice
from pathlib import Path

import pandas
from corpora import Row, endless, rows_of
from mining import CORPORA

from sayso.files.atomic import replacing
from sayso.records import LANGUAGES

LONGEST_REVIEW = 300
ONE_SENTENCE = {
    "en": "The price is too high when you book late.",
    "es": "El precio es demasiado alto cuando reservas tarde.",
    "fr": "Le prix est trop élevé quand on réserve tard.",
    "it": "Il prezzo è troppo alto quando si prenota tardi.",
}


def reviews(data: Path, lang: str, size: int) -> Iterator[Row]:
    if size == 1:
        return iter([{"text": ONE_SENTENCE[lang], "product": "hotel", "rating": 2}])
    rows = [
        row | {"product": name}
        for path in sorted((data / "corpora").glob(f"reviews-{lang}-*.jsonl.gz"))
        if (name := path.name.split(".")[0].removeprefix(f"reviews-{lang}-")) not in CORPORA
        for row in rows_of([path])
        if len(row["text"]) <= LONGEST_REVIEW
    ]
    random.Random(0).shuffle(rows)
    return islice(endless(lambda: rows), size // len(LANGUAGES))


def labelled(data: Path, lang: str, size: int) -> Iterator[Row]:
    """Never the test split. Past the set's own size, its sentences come round again."""
    rows = [row for row in rows_of([data / f"findings/{lang}.jsonl.gz"]) if row["split"] != "test"]
    random.Random(0).shuffle(rows)
    if size == 1:
        return islice((row for row in rows if row["spans"]), 1)
    return islice(cycle(rows), size // len(LANGUAGES))


def write_set(folder: Path, rows: list[Row], labels: list[Row]) -> pandas.DataFrame:
    folder.mkdir()
    chooser = random.Random(0)
    days = [chooser.randrange(730) for _ in rows]
    frame = pandas.DataFrame(
        {
            "id": range(1, len(rows) + 1),
            "date": [str(date(2024, 1, 1) + timedelta(day)) for day in days],
            "version": [f"3.{day // 60}" for day in days],
            "product": [row["product"] for row in rows],
            "rating": [row.get("rating") for row in rows],
            "review": [row["text"] for row in rows],
        }
    )
    frame.to_csv(folder / "reviews.csv", index=False)
    lines = "".join(" ".join(row["text"].split()) + "\n" for row in rows)
    (folder / "reviews.txt").write_text(lines, encoding="utf-8")
    records = (json.dumps(row | {"id": number}) + "\n" for number, row in enumerate(labels, 1))
    (folder / "labels.jsonl").write_text("".join(records), encoding="utf-8")
    return frame


def main(data: Path, folder: Path, size: int) -> None:
    texts = {lang: [*reviews(data, lang, size)] for lang in LANGUAGES}
    labels = {lang: [*labelled(data, lang, size)] for lang in LANGUAGES}

    def in_turn(by_language: dict[str, list[Row]]) -> list[Row]:
        return [row for rows in zip(*by_language.values(), strict=True) for row in rows][:size]

    with replacing(folder) as draft:
        draft.mkdir()
        for lang in LANGUAGES:
            write_set(draft / lang, texts[lang], labels[lang])
        every = draft / "all"
        frame = write_set(every, in_turn(texts), in_turn(labels))
        frame.to_csv(every / "reviews.csv.gz", index=False)
        frame.to_csv(every / "reviews.tsv", sep="\t", index=False)
        frame.to_excel(every / "reviews.xlsx", engine="xlsxwriter", index=False)
        frame.to_json(every / "reviews.json", orient="records")
        frame.to_json(every / "reviews.jsonl", orient="records", lines=True)
        frame.to_parquet(every / "reviews.parquet")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))

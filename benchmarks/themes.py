"""The audit of themes, beside k-means on tf-idf. Needs scikit-learn.

python benchmarks/themes.py sheet DATA -o SHEET     draw a new sample, for someone to label
python benchmarks/themes.py show DATA               read the published sample with its labels
python benchmarks/themes.py score                   the published figures

A sample holds the top twenty themes of each section, each with up to three random quotes from other
documents than its name. It stores places and no text. Its labels, for each theme, are how many
quotes say what the name says (`belong`), whether it `repeats` a theme above it, and whether it is
`specific` enough to act on. K-means gets the leading section's phrases and as many clusters as
sayso made themes, and names each by the phrase nearest its centre.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from sayso.analysis import Quote, Section, analyse
from sayso.analysis.inputs import read_inputs
from sayso.records import Document

AUDIT = Path(__file__).with_name("themes_audit.jsonl")
FILES = {
    "Uber": "exports/uber_googleplay.csv",
    "Alexa": "exports/alexa_cp1252_semicolon.csv",
    "insurance": "exports/assurance_fr.xlsx",
    "Jupyter": "exports/jupyter_survey_2015.csv",
    "clothing": "corpora/reviews-en-clothing.jsonl.gz",
    "restaurants": "corpora/reviews-es-restaurants-coar.jsonl.gz",
}
# Noted from 200 low-rated reviews, or answers to the first question, before any theme was made.
MAIN_ISSUES = {
    "Uber": (
        "fare above the quote",
        "drivers cancel",
        "no support",
        "long waits",
        "extra demanded",
    ),
    "Alexa": ("stops working", "poor sound", "connection", "does not answer", "Things to Try"),
    "insurance": ("unreachable", "late refunds", "rising premiums", "claims stall", "terminations"),
    "Jupyter": ("version control", "editing", "debugging", "collaboration", "handling cells"),
    "clothing": ("too big", "unflattering", "thin fabric", "unlike the picture", "too short"),
    "restaurants": ("bad food", "expensive", "slow", "bad or rude service", "dirty"),
}
MOST_REVIEWS = 8000
SURVEY_QUESTIONS = ("hinders", "new features", "tools and applications")
TOP, QUOTES = 20, 3


@cache
def documents(data: Path, name: str) -> list[Document]:
    read = read_inputs([data / FILES[name]]).texts()
    return read if name == "Jupyter" else read[:MOST_REVIEWS]


def audited(sections: tuple[Section, ...]) -> Iterator[tuple[str, Section]]:
    for section in sections:
        if section.question is None:
            yield section.name, section
        elif section.name == "answers":
            yield from ((part, section) for part in SURVEY_QUESTIONS if part in section.question)


def k_means(section: Section) -> list[list[Quote]]:
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfVectorizer

    quotes = [*section.rest, *(quote for theme in section.themes for quote in theme.quotes)]
    stop_words = "english" if quotes[0].lang == "en" else None
    vectors = TfidfVectorizer(min_df=2, stop_words=stop_words).fit_transform(q.text for q in quotes)
    fitted = KMeans(len(section.themes), n_init=1, random_state=0).fit(vectors)
    clusters = defaultdict(list)
    for at in np.argsort(fitted.transform(vectors).min(1), kind="stable"):
        clusters[fitted.labels_[at]].append(quotes[at])
    return sorted(clusters.values(), key=lambda each: -len({quote.row for quote in each}))


def sample(data: Path) -> Iterator[dict[str, Any]]:
    for name in FILES:
        places = {id(each): at for at, each in enumerate(documents(data, name))}
        for at, (title, section) in enumerate(audited(analyse(documents(data, name)).sections)):
            groups = {"sayso": [theme.quotes for theme in section.themes if not theme.is_general]}
            for method, themes in (groups | ({} if at else {"k-means": k_means(section)})).items():
                for rank, (first, *others) in enumerate(themes[:TOP], 1):
                    others = [*{q.row: q for q in others if q.row != first.row}.values()]
                    drawn = random.Random(0).sample(others, min(QUOTES, len(others)))
                    yield {
                        **{"file": name, "section": title, "method": method, "rank": rank},
                        "documents": 1 + len(others),
                        "places": [
                            [places[id(q.document)], q.start, q.end] for q in (first, *drawn)
                        ],
                    }


def show(data: Path, rows: list[dict[str, Any]]) -> None:
    for row in rows:
        if row["rank"] == 1:
            print(f"\n{row['file']}, {row['section']}, {row['method']}")
        source = documents(data, row["file"])
        name, *quotes = (" ".join(source[at].text[a:b].split()) for at, a, b in row["places"])
        labels = {
            key: row[key] for key in ("belong", "repeats", "specific", "issues") if key in row
        }
        print(f"{row['rank']} ({row['documents']}) {name} :: {' | '.join(quotes)}", labels or "")


def score(rows: list[dict[str, Any]]) -> None:
    sections = defaultdict(list)
    for row in rows:
        sections[row["file"], row["section"], row["method"]].append(row)
    print("| file | section | method | themes | quotes that belong | repeats | specific | issues |")
    for key, themes in sections.items():
        belong = sum(t["belong"] for t in themes) / sum(len(t["places"]) - 1 for t in themes)
        repeats, specific = (sum(t[label] for t in themes) for label in ("repeats", "specific"))
        issues = {i for t in themes[:10] for i in t.get("issues", ()) if i in MAIN_ISSUES[key[0]]}
        cells = (*key, len(themes), f"{belong:.0%}", repeats, specific, len(issues) or "")
        print(f"| {' | '.join(map(str, cells))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("sheet", "show", "score"))
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("-o", "--output", type=Path, default=Path("sheet.jsonl"))
    arguments = parser.parse_args()
    if arguments.action != "score" and not arguments.data:
        parser.error("give the data folder")
    if arguments.action == "sheet":
        rows = list(sample(arguments.data))
        arguments.output.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    else:
        rows = [*map(json.loads, AUDIT.read_text().splitlines())]
    if arguments.action == "score":
        score(rows)
    else:
        show(arguments.data, rows)


if __name__ == "__main__":
    main()

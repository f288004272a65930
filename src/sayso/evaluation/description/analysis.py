"""The condition paper's data analysis of one sample, as tables."""

from dataclasses import dataclass
from typing import Any, Self

from sayso.evaluation.description import counting, similarity, tails
from sayso.evaluation.description.samples import Sample
from sayso.files.writers import Layout

LAYOUTS: dict[str, Layout] = {
    "summary": counting.SUMMARY,
    "lengths": counting.LENGTHS,
    "connectives": counting.CONNECTIVES,
    "ccdf": tails.CCDF,
    "fits": tails.FITS,
    "likelihood-ratios": tails.RATIOS,
    "vectors": similarity.VECTORS,
    "similarity": similarity.POINTS,
}


@dataclass(frozen=True)
class Analysis:
    """`tables` has records for each of `LAYOUTS`. `notes` says what was left out or sampled."""

    kind: str
    lang: str
    lengths: dict[str, list[int]]
    tables: dict[str, list[dict[str, Any]]]
    notes: list[str]

    @classmethod
    def of(cls, sample: Sample, seed: int = 0) -> Self:
        texts = [sentence.text[label.start : label.end] for sentence, label in sample.spans]
        lengths, connectives = counting.lengths(sample), counting.connectives(sample)
        tables: dict[str, list[dict[str, Any]]] = {
            "summary": counting.summary(sample),
            "lengths": counting.length_rows(lengths),
            "connectives": connectives,
        }
        notes = []
        if tail := tails.fit_tail([row["count"] for row in connectives]):
            tables |= {"ccdf": tail.ccdf, "fits": tail.fits, "likelihood-ratios": tail.ratios}
        else:
            notes.append("too few different connectives to fit distributions")
        if alike := similarity.project(texts, seed):
            size = {"spans": len(texts), "words": alike.words, "projected": len(alike.points)}
            tables |= {"vectors": [size], "similarity": alike.points}
            if len(alike.points) < len(texts):
                notes.append(f"projected a random {len(alike.points):,} of {len(texts):,} spans")
        else:
            notes.append("too few different spans to project")
        cell = {"kind": sample.kind, "lang": sample.lang}
        records = {
            name: [dict.fromkeys(layout) | cell | row for row in tables.get(name, ())]
            for name, layout in LAYOUTS.items()
        }
        said = [f"{sample.kind}, {sample.lang}: {'; '.join(notes)}."] if notes else []
        return cls(sample.kind, sample.lang, lengths, records, said)

import re

import pytest

from sayso import Document, Finding, Miner, Span
from sayso.analysis import analyse

RULES = [
    ("suggestion", "request", r"(?P<cue>(?i:please|por favor|merci de)),? (?P<span>[^.]+)"),
    ("suggestion", "advice", r"(?P<cue>Tip): (?P<span>[^.]+)"),
    ("suggestion", "recommendation", r"Verdict: (?P<span>[^.]+)"),
    ("condition", "circumstance", r"(?P<claim>[^.]+) (?P<span>(?P<cue>when) [^.]+)"),
    ("reason", "cause", r"(?P<claim>[^.]+) (?P<span>(?P<cue>because) [^.]+)"),
    ("reason", "purpose", r"(?P<claim>[^.]+) (?P<span>(?P<cue>in order to) [^.]+)"),
]


class RuleFinder:
    """Keeps these tests apart from what the bundled model happens to find."""

    def find(self, batch):
        return [[*self._findings(source)] for source in batch]

    def _findings(self, source):
        text = source.document.text
        for sentence in source.sentences:
            for kind, type, rule in RULES:
                if found := re.compile(rule).search(text, sentence.start, sentence.end):
                    parts = {name: Span.of(text, *found.span(name)) for name in found.groupdict()}
                    span = parts.pop("span")
                    fields = {"kind": kind, "type": type, "sentence": sentence, "score": 0.9}
                    yield Finding.within(source, span.start, span.end, **fields, **parts)


@pytest.fixture(scope="session")
def finder():
    return RuleFinder()


@pytest.fixture(scope="session")
def study(finder):
    """Analyse texts, or pairs of a text and its other columns."""

    def run(rows, **options):
        documents = [Document(row[0], meta=row[1]) if type(row) is tuple else row for row in rows]
        return analyse(documents, miner=Miner(finder, workers=1), **options)

    return run


@pytest.fixture(scope="session")
def members():
    """A section's themes, each as the set of its phrases."""

    def of(analysis, section):
        themes = [theme for theme in analysis.themes if theme.section == section]
        return [{quote.text for quote in theme.quotes} for theme in themes]

    return of

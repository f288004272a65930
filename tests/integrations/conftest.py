import re

import pytest

from sayso import Finding, Miner, Span

RULES = {
    "request": ("suggestion", r"(?P<cue>Please) (?P<span>[^.]+)"),
    "circumstance": ("condition", r"(?P<claim>[^.]+?) (?P<span>(?P<cue>when) [^.,]+)"),
    "cause": ("reason", r"(?P<claim>[^.]+?) (?P<span>(?P<cue>because) [^.,]+)"),
}


class Rules:
    """Stands in for a model, so that the expected findings can be written down."""

    def find(self, batch):
        return [[each for at in one.sentences for each in self._in(one, at)] for one in batch]

    def _in(self, source, sentence):
        text = source.document.text
        for type, (kind, rule) in RULES.items():
            if match := re.compile(rule).match(text, sentence.start, sentence.end):
                parts = {name: Span.of(text, *match.span(name)) for name in match.groupdict()}
                span = parts.pop("span")
                parts |= {"kind": kind, "type": type, "sentence": sentence, "score": 0.5}
                yield Finding.within(source, span.start, span.end, **parts)


@pytest.fixture(scope="session")
def miner():
    return Miner(Rules(), workers=1)

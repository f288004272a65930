"""`suggestion-rules`: Oostdijk and van Halteren's finite-state rules over word classes."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path

from sayso.methods.suggestions.automaton import Automaton, Match
from sayso.methods.suggestions.lexicon import END, QUESTION, STATEMENT, TOKEN, Lexicon
from sayso.methods.suggestions.notation import read_rules
from sayso.methods.suggestions.rulefiles import read_lines
from sayso.methods.verdicts import SentenceFinder, Verdict

METHOD = "suggestion-rules"
THRESHOLD = 0.5

_QUESTION_MARK_LAST = re.compile(r"\?[^\w?]*\Z")


class Rules:
    """The rules that score `min_score` or more, from `folder` where it has files of its own."""

    def __init__(self, folder: Path | None = None, min_score: float | None = None) -> None:
        self.lexicon = Lexicon(read_lines(folder, "lexicon.txt"))
        written = read_rules(read_lines(folder, "rules.txt"), self.lexicon)
        if not written.rules:
            warnings.warn(f"rules.txt in {folder} has no rule, so it finds nothing.", stacklevel=2)
        least = THRESHOLD if min_score is None else min_score
        self.rules = [rule for rule in written.rules.values() if rule.score >= least]
        self._guards = list(written.guards.values())
        covered = [guard.covered(written.rules) for guard in self._guards]
        self._guards_of = [
            [number for number, names in enumerate(covered) if rule.name in names]
            for rule in self.rules
        ]
        patterns = [rule.pattern for rule in self.rules] + [each.pattern for each in self._guards]
        self._automaton = Automaton(patterns, self.lexicon)

    def __call__(self, sentences: Sequence[str]) -> list[Verdict | None]:
        return [self.judge(sentence) for sentence in sentences]

    def judge(self, sentence: str) -> Verdict | None:
        """The verdict of the surest rule that matches, and of its longest match."""
        marker = QUESTION if _QUESTION_MARK_LAST.search(sentence) else STATEMENT
        spell = self.lexicon.spell
        words = (marker, *[word for token in TOKEN.findall(sentence) for word in spell(token)], END)
        matches = self._automaton.matches(words)
        if not (matches and (standing := self._standing(matches))):
            return None
        best = max(
            standing, key=lambda each: (self.rules[each.pattern].score, each.end - each.start)
        )
        tokens = [token for token in TOKEN.finditer(sentence) for _ in spell(token[0])]
        matched = tokens[max(best.start - 1, 0) : best.end - 1]
        quoted = sentence[matched[0].start() : matched[-1].end()] if matched else ""
        rule = self.rules[best.pattern]
        return Verdict(rule.score, f'rule {rule.name}: "{quoted}"')

    def _standing(self, matches: list[Match]) -> list[Match]:
        """The matches of rules that no guard voids. Sets of words are the bits of an integer."""
        voided = [0] * len(self._guards)
        for pattern, start, end in matches:
            if (guard := pattern - len(self.rules)) >= 0:
                undoes = self._guards[guard].undoes
                voided[guard] |= (1 << start) - 1 if undoes else (1 << end) - (1 << start)
        return [
            match
            for match in matches
            if match.pattern < len(self.rules)
            and not any(
                voided[guard] & (1 << match.end) - (1 << match.start)
                for guard in self._guards_of[match.pattern]
            )
        ]


def load(folder: Path | None, min_score: float | None) -> SentenceFinder:
    return SentenceFinder(METHOD, "suggestion", Rules(folder, min_score))

"""Word classes, and the words that a sentence is made of."""

import re
from collections.abc import Iterable

from sayso.methods.suggestions.rulefiles import Line

Phrase = tuple[str, ...]

CLASS_NAME = re.compile(r"[A-Z][A-Z0-9_]*")
# Clitics are words, so "don't" and the tokenised "do n't" are the same two words.
TOKEN = re.compile(
    r"n't\b|\w+(?=n't\b)|\w+(?:[-/.]\w+)*|'(?:s|d|ll|re|ve|m)\b|\.{2,}|\S", re.IGNORECASE
)

# A sentence is read between markers, which no text can spell.
STATEMENT, QUESTION, END = "<statement>", "<question>", "<end>"
_MARKER_CLASSES = {STATEMENT: {"START", "STATEMENT"}, QUESTION: {"START", "QUESTION"}, END: {"END"}}
_GIVEN_CLASSES = {"START", "STATEMENT", "QUESTION", "END", "ANY", "WORD", "NUMBER"}
_SHORTEST_STEM = 2
# A variant may stand for earlier ones, so each line could double the length.
_MOST_WORDS_OF_A_VARIANT = 20


class Lexicon:
    """Lines such as `GOOD: nice, of use`, `GERUND: *ing` and `pls, plz = please`."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.names = set(_GIVEN_CLASSES)
        self.variants: dict[str, Phrase] = {}
        self.entries: dict[Phrase, set[str]] = {}
        self.endings: dict[str, set[str]] = {}
        listed = list(lines)
        # Variants come first, so that an entry can be written in any spelling.
        for line in listed:
            if "=" in line.text:
                self._add_variants(line)
        for line in listed:
            if "=" not in line.text:
                self._add_entries(line)

    def __len__(self) -> int:
        return sum(map(len, [*self.entries.values(), *self.endings.values()])) + len(self.variants)

    def spell(self, token: str) -> Phrase:
        """The standard, lower-case word or words that a token stands for."""
        word = "..." if token.startswith(("..", "…")) else token.lower()
        return self.variants.get(word, (word,))

    def phrase(self, text: str) -> Phrase:
        return tuple(word for token in TOKEN.findall(text) for word in self.spell(token))

    def classes(self, word: str) -> set[str]:
        if word in _MARKER_CLASSES:
            return _MARKER_CLASSES[word]
        found = {"ANY", *self.entries.get((word,), ())}
        for cut in range(_SHORTEST_STEM, len(word)):
            found.update(self.endings.get(word[cut:], ()))
        if word[-1].isalnum():
            found.add("WORD")
        if word[0].isdigit():
            found.add("NUMBER")
        return found

    def _add_variants(self, line: Line) -> None:
        written, _, standard = line.text.partition("=")
        variants = [variant.strip().lower() for variant in written.split(",")]
        if not (standard.strip() and "=" not in standard and all(map(TOKEN.fullmatch, variants))):
            raise line.bad("write single words and what they stand for, as in `pls, plz = please`.")
        if len(words := self.phrase(standard)) > _MOST_WORDS_OF_A_VARIANT:
            raise line.bad(f"it stands for over {_MOST_WORDS_OF_A_VARIANT} words. Shorten it.")
        self.variants |= dict.fromkeys(variants, words)

    def _add_entries(self, line: Line) -> None:
        name, _, written = (part.strip() for part in line.text.partition(":"))
        entries = [entry for each in written.split(",") if (entry := each.strip())]
        if not (CLASS_NAME.fullmatch(name) and entries) or {":", ";", "#"} & set(written):
            raise line.bad("write a class in capitals and its entries, as in `GOOD: nice, of use`.")
        if name in _GIVEN_CLASSES:
            raise line.bad(f"{name} is a class that cannot be added to. Choose another name.")
        self.names.add(name)
        for entry in entries:
            if entry.startswith("*") and entry[1:].isalpha():
                self.endings.setdefault(entry[1:].lower(), set()).add(name)
            else:
                self.entries.setdefault(self.phrase(entry), set()).add(name)

"""Which language a document is in. The answer depends on that document alone."""

import math
import re
from functools import cache

import pycld2

from sayso.records import LANGUAGES
from sayso.text.markup import readable
from sayso.text.wordlists import word_list

_CHARACTERS_READ = 2000
_LONG_ENOUGH_TO_TRUST = 120
_FEWEST_FOREIGN_WORDS = 3
_MOST_WORDS_OF_JARGON = 8
_WIDESPREAD = ("ca", "cs", "de", "fi", "hr", "hu", "id", "nl", "pl", "pt", "ro", "sv", "tr")
_FAMILIAR_SHARE = 0.8
_UNKNOWN = "un"
# In nats. A word that several languages share, such as "Texas", is most often English.
_PRIOR = dict.fromkeys(LANGUAGES, 0.0) | {"en": 2.5}
_WORD = re.compile(r"[^\W\d_]+")
_NOT_LATIN = re.compile(r"[^\x00-\u024f\u1e00-\u1eff]")
# CLD2 rejects control characters, and emoji say nothing about language.
_NOT_TEXT = re.compile(r"[^\w .,'’]+")
_ISO_CODES = {"iw": "he", "zh-Hant": "zh", "jw": "jv", _UNKNOWN: "und"}


def detect_language(text: str) -> str:
    """An ISO 639 code. Text too short to tell, such as "OK" or "5", is taken as English.

    CLD2 knows some eighty languages but errs on a few words, so lists of common words decide
    among our four, and overrule it where nearly every word is one of ours.
    """
    sample = _NOT_TEXT.sub(" ", readable(text[:_CHARACTERS_READ]).text)
    guess = _cld2(sample, best_effort=False)
    if guess in LANGUAGES and len(sample) >= _LONG_ENOUGH_TO_TRUST:
        return guess
    words = _WORD.findall(sample.lower())
    if not words:
        return LANGUAGES[0]
    weights = {lang: [*filter(None, map(_weights(lang).get, words))] for lang in LANGUAGES}
    nearest = max(LANGUAGES, key=lambda lang: sum(weights[lang]) + _PRIOR[lang] + (lang == guess))
    familiar = len(weights[nearest]) / len(words)
    if familiar >= _FAMILIAR_SHARE or guess in LANGUAGES:
        return nearest
    letters = "".join(words)
    # In a few plain words, CLD2 takes jargon and names for Latin, Danish or Scots.
    if letters.isascii() and len(words) <= _MOST_WORDS_OF_JARGON:
        is_mostly_english = nearest == "en" and familiar > 0.5
        if guess not in _WIDESPREAD or is_mostly_english:
            return nearest
    is_latin = len(_NOT_LATIN.findall(letters)) < len(letters) / 2
    if is_latin and (len(words) < _FEWEST_FOREIGN_WORDS or (guess == _UNKNOWN and familiar >= 0.5)):
        return nearest
    if guess == _UNKNOWN:
        guess = _cld2(sample, best_effort=True)
    if is_latin and guess in (_UNKNOWN, *LANGUAGES):
        return nearest if familiar or guess == _UNKNOWN else guess
    return _ISO_CODES.get(guess, guess)


def _cld2(sample: str, *, best_effort: bool) -> str:
    code: str = pycld2.detect(sample, isPlainText=True, bestEffort=best_effort)[2][0][1]
    return _UNKNOWN if code.startswith("xx") else code


@cache
def _weights(lang: str) -> dict[str, float]:
    """By Zipf's law, about how much likelier each common word is than a rare one, in nats."""
    words = word_list(__package__, lang, "common")
    return {word: math.log(4 * len(words) / rank) for rank, word in enumerate(words, 1)}

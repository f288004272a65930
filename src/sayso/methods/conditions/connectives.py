"""Finding listed words and phrases in a text."""

import re
import unicodedata
from functools import cache

from sayso.text.wordlists import word_list

_IN_A_WORD = r"[\w\u0300-\u036f]"


@cache
def listed(lang: str, name: str, package: str = __package__) -> re.Pattern[str]:
    """Matches the longest entry of a word list as whole words, in any case and spacing.

    An entry that ends in an apostrophe, such as "lorsqu'", runs straight into the next word.
    """
    spellings = {
        unicodedata.normalize(form, entry)
        for entry in word_list(package, lang, name)
        for form in ("NFC", "NFD")
    }
    entries = sorted(spellings, key=lambda entry: (-len(entry), entry))
    return re.compile(rf"(?<!{_IN_A_WORD})(?:{'|'.join(map(_pattern, entries))})", re.IGNORECASE)


def _pattern(entry: str) -> str:
    words = r"\s+".join(map(re.escape, entry.split())).replace("'", r"\s?['’]")
    return words if entry.endswith("'") else rf"{words}(?!{_IN_A_WORD})"

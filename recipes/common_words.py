"""Rebuild the lists of common words that language detection uses.

python recipes/common_words.py DATA
"""

import re
import sys
from collections import Counter
from pathlib import Path

from sources import unlabelled_documents

import sayso.text
from sayso.records import LANGUAGES

SIZE = 6000
HEADER = "# The commonest words, commonest first. Written by recipes/common_words.py.\n"


def main(data: Path) -> None:
    counts: dict[str, dict[str, Counter[str]]] = {lang: {} for lang in LANGUAGES}
    for source, _, lang, text in unlabelled_documents(data):
        counts[lang].setdefault(source, Counter()).update(re.findall(r"[^\W\d_]+", text.lower()))
    for lang, by_source in counts.items():
        shares: Counter[str] = Counter()
        for words in by_source.values():
            # A large source counts for more, but not in proportion, so no one topic takes over.
            weight = words.total() ** -0.5
            shares.update({word: count * weight for word, count in words.items() if count > 1})
        common = "".join(f"{word}\n" for word, _ in shares.most_common(SIZE))
        path = Path(sayso.text.__file__).parent / "data" / lang / "common.txt"
        path.write_text(HEADER + common, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

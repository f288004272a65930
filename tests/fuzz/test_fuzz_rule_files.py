import warnings
from contextlib import suppress

import pytest

from sayso.errors import SaysoError
from sayso.methods.suggestions.rules import Rules

LEXICON = """format 1
VERB: add, fix, roll back, *ing
GOOD: nice, of use
pls, plz = please
dont = do not
"""
RULES = """# A comment
define GAP: !("," | END){0,3}
rule please 0.9: please ","? GAP
  VERB
rule good 0.6: (would | could) be GOOD | START do not? VERB
except hold for ple*, good: please hold
undo but for good: but
drop but
"""
SYMBOLS = [*'()|?!{},:=*"', "{0,30}", "{30,30}", "{1,2}", " ANY ", " GAP ", " VERB ", " END "]
SYMBOLS += [" a ", "\n", "\n ", "\ndefine GAP: GAP ", "\nrule r 1: ", "\ninclude built-in\n", "["]
WORDS = ["please ", "pls ", "add ", "roll back ", "would be ", "of use", "dont ", ", ", "a ", "?"]


@pytest.fixture
def load(tmp_path):
    def load(rules, lexicon=LEXICON):
        (tmp_path / "rules.txt").write_bytes(rules if isinstance(rules, bytes) else rules.encode())
        (tmp_path / "lexicon.txt").write_bytes(lexicon.encode())
        with warnings.catch_warnings(action="ignore"):
            return Rules(tmp_path)

    return load


def check_verdicts(rules, chance):
    for _ in range(5):
        sentence = chance.text(WORDS)
        if verdict := rules.judge(sentence):
            assert verdict.evidence.partition(': "')[2][:-1] in sentence


def pattern(chance, depth):
    if not depth or chance.random() < 0.2:
        return chance.choice(["a", "ANY", "VERB", "!a", "GAP", '","', "GOOD"])
    parts = chance.some(lambda: pattern(chance, depth - 1), 3, 1)
    repeat = chance.choice(["", "", "?", "{0,2}", "{1,30}", "{2,3}"])
    return f"({chance.choice([' ', ' | ']).join(parts)}){repeat}"


def test_damaged_files_work_or_are_refused(fuzz, load):
    def case(chance):
        files = chance.choice(
            [
                lambda: (chance.damaged(RULES, SYMBOLS), LEXICON),
                lambda: (RULES, chance.damaged(LEXICON, SYMBOLS)),
                lambda: (f"{RULES}rule r 1: {chance.text(SYMBOLS)}", LEXICON),
                lambda: (chance.damaged(RULES.encode(), [chance.randbytes(2)]), LEXICON),
            ]
        )()
        with suppress(SaysoError):
            check_verdicts(load(*files), chance)

    fuzz(case)


def test_any_pattern_matches_in_linear_time(fuzz, load):
    def case(chance):
        unit = chance.choice(WORDS)
        with suppress(SaysoError):
            rules = load(f"{RULES}rule r 1: ANY {pattern(chance, 3)}")
            check_verdicts(rules, chance)
            # A match can be as long as its pattern, and a word's cost levels off only then.
            if (size := rules.rules[-1].pattern.size) < 100:
                chance.check_linear(lambda size: rules.judge(unit * size), 4 * size)

    fuzz(case)


def test_reading_takes_linear_time(fuzz, load):
    lines = ["\ndefine GAP: GAP?", "\ndefine GAP: GAP a", "\ndefine GAP: GAP | a{n}", "\n a?"]
    lines += ["\nrule r{n} 1: GAP a", "\nexcept e{n} for *: a", "\nv{n} = v{m} v{m}", "\nC{n}: *a"]

    def case(chance):
        written = chance.choice([chance.choice(lines), chance.text(SYMBOLS, 3)])
        in_lexicon = chance.random() < 0.3

        def work(size):
            more = "".join(
                written.replace("{n}", str(n)).replace("{m}", str(n - 1)) for n in range(1, size)
            )
            rules = f"{RULES}rule long 1: a{'' if in_lexicon else more}\nrule last 1: a GAP"
            with suppress(SaysoError):
                load(rules, LEXICON + more * in_lexicon).judge("a a please add")

        chance.check_linear(work, 200)

    fuzz(case)

"""Phrase patterns as a person reads them."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from sayso.cli.terminal import counted, printable
from sayso.patterns.contrasts import Contrast
from sayso.patterns.results import Pattern, TermPatterns
from sayso.patterns.templates import Extraction

_FALSE_DISCOVERIES = 0.05
_BEFORE = 32


def show_terms(terms: Iterable[TermPatterns]) -> None:
    console = Console(soft_wrap=True)
    for term in terms:
        used = f"{term.clauses_used:,} of " if term.clauses_used < term.clauses else ""
        facts = f"  {term.lang}, {used}{counted(term.clauses, 'clause')}"
        console.print(Text.assemble((_line(term.term), "bold underline"), (facts, "dim")))
        for pattern in term.patterns:
            _show_pattern(console, pattern)
        console.print()


def _show_pattern(console: Console, pattern: Pattern) -> None:
    console.print(Text.assemble(f"{pattern.count:>7,}  ", (_line(pattern.pattern), "bold cyan")))
    for part in pattern.parts:
        if len(part) > 1:
            counts = ", ".join(f"{each.text} {each.count:,}" for each in part)
            console.print(Text(f"{'':9}{_line(counts)}"))
    for example in pattern.examples:
        line = Text.assemble(
            (f"{'':9}{_line(example.before)[-_BEFORE:]:>{_BEFORE}}", "dim"),
            _line(example.text),
            (f"{_line(example.after)[:_BEFORE]}  [{_line(str(example.doc))}]", "dim"),
        )
        console.print(line)


def show_extractions(extractions: Iterable[Extraction]) -> None:
    console = Console(soft_wrap=True)
    for each in extractions:
        text = Text(_line(each.text))
        for slot in each.slots:
            text.stylize("bold cyan", slot.value.start - each.start, slot.value.end - each.start)
        place, pattern = f"{_line(str(each.doc))}  ", f"  {_line(each.pattern)}"
        console.print(Text.assemble((place, "dim"), text, (pattern, "dim")))


def show_contrasts(contrasts: Sequence[Contrast]) -> None:
    console = Console(soft_wrap=True)
    clear = [each for each in contrasts if each.q < _FALSE_DISCOVERIES]
    for pattern in dict.fromkeys(each.pattern for each in clear):
        console.print(Text(_line(pattern), "bold cyan"))
        for each in (each for each in clear if each.pattern == pattern):
            line = (
                f"    {each.segment}: '{each.alternative}' in {each.count:,} of {each.matches:,} "
                f"({each.share:.0%}), against {each.share_elsewhere:.0%} elsewhere"
            )
            console.print(Text.assemble(_line(line), (f"  q={each.q:.1g}", "dim")))
    console.print(
        f"{len(clear):,} of {counted(len(contrasts), 'difference')} stand out at a false "
        f"discovery rate of {_FALSE_DISCOVERIES:.0%}. --format jsonl lists them all.",
        highlight=False,
    )


def _line(text: str) -> str:
    return printable(text).replace("\n", " ")

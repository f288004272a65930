"""Findings and themes as highlighted HTML, of bounded size, for a notebook."""

import re
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby, islice, pairwise
from typing import Any, NamedTuple

import jinja2

from sayso.errors import SaysoError
from sayso.integrations.colours import COLOUR_BY_KIND
from sayso.integrations.pandas import frame_findings, rows_with_findings
from sayso.records import Finding, Span

_LIMIT = 25
_THEMES_IN_A_SECTION = 5
_SECTIONS = 24
_LONGEST_PIECE = 400
_QUOTE_COLOUR = "#f2c94c"
# Controls, overrides of the writing direction, and halves of a pair, which have no UTF-8.
_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True, repr=False)
class View:
    """What `show` gives. `html` stands alone: it has no script, style sheet or link."""

    html: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return "<a sayso view: a notebook draws it, and its .html holds the markup>"


class Piece(NamedTuple):
    """A stretch of a sentence that bears the same marks throughout."""

    text: str
    colours: list[str]
    is_cue: bool
    is_claim: bool


def show(things: Any, *, limit: int | None = None) -> View:
    """Highlight findings, a frame from `mine_column`, themes, a section or a whole analysis.

    `limit` bounds the findings, the themes of each section, or the quotes of a single theme.
    An iterator, such as `Miner.stream`, is read only as far as is shown.
    """
    if limit is not None and limit < 1:
        raise SaysoError(f"the limit is {limit}. Give 1 or more.")
    most, views = limit or _LIMIT, _views()
    # Told apart by their fields, since importing the analysis would slow the first cell.
    if hasattr(things, "iloc") and hasattr(things, "columns"):
        rows = rows_with_findings(things)
        html = views.findings(_by_sentence(frame_findings(rows.iloc[:most])), len(rows), most)
    elif hasattr(things, "sections"):
        html = views.analysis(things, _SECTIONS, limit or _THEMES_IN_A_SECTION)
    elif hasattr(things, "themes"):
        html = views.section(things, most)
    elif _is_theme(things):
        html = views.theme(things, most)
    else:
        shown, total = _first(things, most)
        if shown and all(map(_is_theme, shown)):
            html = views.themes(shown, total, most)
        else:
            html = views.findings(_by_sentence(shown), total, most)
    return View(str(views.frame(html)))


def _is_theme(thing: Any) -> bool:
    return hasattr(thing, "quotes")


def _first(things: Any, most: int) -> tuple[list[Any], int | None]:
    """The first items, and how many there are: None if an iterator holds more."""
    is_many = isinstance(things, Iterable) and not isinstance(things, str)
    many = things if is_many else [things]
    items = chain.from_iterable(each if isinstance(each, list) else [each] for each in many)
    shown = list(islice(items, most))
    if isinstance(many, Sized):
        return shown, len(shown) + sum(1 for _ in items)
    return shown, len(shown) if next(items, None) is None else None


def _by_sentence(findings: Iterable[Finding]) -> list[list[Finding]]:
    def place(finding: Finding) -> tuple[Any, ...]:
        if not isinstance(finding, Finding):
            raise SaysoError(
                f"cannot show a {type(finding).__name__}. Give findings, as in show(miner(text)), "
                "a frame from mine_column, themes or an analysis."
            )
        return finding.file, finding.column, finding.doc, finding.sentence, finding.meta

    return [list(alike) for _, alike in groupby(findings, place)]


def _pieces(sentence: Span, marked: Sequence[Any]) -> Iterator[Piece]:
    """`marked` holds findings, or the quotes that are not findings."""
    found = [each for each in marked if isinstance(each, Finding)]
    cues = [each.cue for each in found if each.cue]
    claims = [each.claim for each in found if each.claim]
    edges = (at for each in (sentence, *marked, *cues, *claims) for at in (each.start, each.end))
    cuts = sorted({at for at in edges if sentence.start <= at <= sentence.end})
    for start, end in pairwise(cuts):
        over, cue, claim = (
            [each for each in spans if each.start <= start and end <= each.end]
            for spans in (marked, cues, claims)
        )
        text = sentence.text[start - sentence.start : end - sentence.start]
        yield Piece(text, [*dict.fromkeys(map(_colour, over))], bool(cue), bool(claim))


def _colour(marked: Any) -> str:
    return COLOUR_BY_KIND.get(getattr(marked, "kind", ""), _QUOTE_COLOUR)


def _short(value: object) -> str:
    text, half = str(value), _LONGEST_PIECE // 2
    if len(text) > _LONGEST_PIECE + half:
        left_out = len(text) - _LONGEST_PIECE
        text = f"{text[:half]} […{left_out:,} characters left out…] {text[-half:]}"
    return _UNPRINTABLE.sub("\ufffd", text)


@cache
def _views() -> Any:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"short": _short, "colour": _colour, "number": "{:,}".format}
    return environment.get_template("notebook.html", globals={"pieces": _pieces}).module

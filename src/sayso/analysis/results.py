"""What an analysis gives. Rows are numbered from 0 across all inputs, as they were read."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sayso.analysis.vectors import Ints
from sayso.records import Document, Finding, Shown, Span

SECTION_TITLES = {
    "answers": "Answers",
    "problems": "What goes wrong",
    "requests": "Requests",
    "claims": "What happens",
    "conditions": "Conditions",
    "reasons": "Reasons",
    "advice": "Advice",
    "uses": "Uses",
}


class Quote(NamedTuple):
    """A phrase in its document. It has a `finding` unless it is a plain clause or answer."""

    document: Document
    start: int
    end: int
    sentence: Span
    lang: str
    row: int
    finding: Finding | None = None

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]


class Link(NamedTuple):
    """What is said together with a theme, and in how many documents."""

    name: str
    documents: int
    theme: int | None
    """The `id` of the theme of that name, or None for a single phrase."""


class RatingGap(NamedTuple):
    """A theme's mean rating, that of all reviews of the same lengths, and the gap's 95% margin."""

    mean: float
    similar: float
    margin: float


class Rise(NamedTuple):
    """`expected` is the recent count if the earlier rates had held, product by product."""

    window: str
    recent: int
    recent_total: int
    earlier: int
    earlier_total: int
    expected: float
    p: float


class Rate(NamedTuple):
    """`count` of the `total` documents at one level of a segment, with a 95% interval."""

    level: str
    documents: int
    total: int
    low: float
    high: float
    is_partial: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Theme(Shown):
    """Phrases that say one thing. The first `quotes` are the most typical.

    The general theme of a section gathers the phrases that name nothing, as "please fix it".
    `rated_rows` adds to `rows` the better-rated reviews that make the same complaint.
    """

    id: int
    section: str
    question: str | None
    name: str
    is_general: bool = False
    quotes: tuple[Quote, ...] = field(repr=False)
    rows: Ints = field(repr=False)
    rated_rows: Ints = field(repr=False)
    links: Mapping[str, tuple[Link, ...]] = field(default_factory=dict, repr=False)
    rating: RatingGap | None = None
    rise: Rise | None = None

    @property
    def documents(self) -> int:
        return len(self.rows)


@dataclass(frozen=True, eq=False, kw_only=True)
class Section(Shown):
    """The themes of one sort of phrase, most documents first and the general theme last.

    `scope` holds the rows that were searched: the low-rated ones, for what goes wrong.
    `rest` holds the phrases that joined no theme.
    """

    name: str
    question: str | None
    themes: tuple[Theme, ...]
    scope: Ints = field(repr=False)
    rest: tuple[Quote, ...] = field(repr=False)

    @property
    def title(self) -> str:
        return SECTION_TITLES[self.name]

    @property
    def covered(self) -> int:
        """How many documents are in at least one theme, the general one aside."""
        specific = (theme for theme in self.themes if not theme.is_general)
        return len({row for theme in specific for row in theme.rows.tolist()})


@dataclass(frozen=True, eq=False)
class Segment:
    """A way to divide the rows. `codes` has each row's place in `levels`, or -1 if it has none.

    `role` is "period", "rating", "version", "product", "language", "file" or "named".
    """

    name: str
    role: str
    levels: tuple[str, ...]
    codes: Ints = field(repr=False)
    partial: frozenset[int] = frozenset()


class Verdicts(NamedTuple):
    """The recommendations, one for each document that makes any."""

    in_favour: tuple[Quote, ...]
    against: tuple[Quote, ...]


@dataclass(frozen=True, kw_only=True)
class Counts:
    """What was read and what was left out. All but `rows` count texts."""

    rows: int
    mined: Counter[str]
    foreign: Counter[str]
    blank: int
    copies: int
    found: Counter[str]

    def summary(self) -> str:
        return (
            f"Read {self.rows:,} rows and used {self.mined.total():,} texts. Skipped "
            f"{self.blank:,} blank, {self.foreign.total():,} in other languages and "
            f"{self.copies:,} long copies."
        )

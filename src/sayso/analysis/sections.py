"""From one section's phrases to its named and ranked themes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from sayso.analysis.edits import ThemeEdit
from sayso.analysis.grouping import UNGROUPED, VAGUE, group_phrases, members_by_group, spread
from sayso.analysis.lexicon import known_language, words_of
from sayso.analysis.meaning import Meanings, distinct
from sayso.analysis.mentions import section_of
from sayso.analysis.naming import by_typicality
from sayso.analysis.phrases import Vocabulary
from sayso.analysis.results import Link, Quote, Section, Theme
from sayso.analysis.stance import Reading, reading_of, stances
from sayso.analysis.terms import Concept
from sayso.analysis.vectors import Flags, Ints
from sayso.records import LANGUAGES
from sayso.text.markup import readable

_LINKS = {
    "claims": {"conditions": "When", "reasons": "Why"},
    "conditions": {"claims": "What happens"},
    "reasons": {"claims": "What it explains"},
}
_FEWEST_DOCUMENTS = 2
_PHRASES_FOR_ONE_MORE = 20_000
_NAMES_TRIED = 150
_MOST_LINKS = 5
_LEAST_LIFT = 1.5
_HIDDEN = -3


@dataclass
class Theming:
    """Makes the sections of one analysis. `matched` gathers the edits' phrases that were found."""

    edits: Sequence[ThemeEdit] = ()
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    matched: set[str] = field(default_factory=set)
    hidden: int = 0
    _ids: Iterator[int] = field(default_factory=count)

    def section(
        self,
        name: str,
        question: str | None,
        quotes: Sequence[Quote],
        scope: Ints,
        subject: Collection[Concept],
        others: int = 0,
    ) -> Section:
        """Theme the quotes from the rows in `scope`.

        `others` counts the rows outside it that the remaining quotes come from. A theme must be
        commoner inside than out.
        """
        edits = [edit for edit in self.edits if edit.applies_to(name, question)]
        wanted = [phrase for edit in edits for phrase in edit.phrases]
        texts = [*(quote.text for quote in quotes), *wanted]
        langs = [
            *(quote.lang for quote in quotes),
            *(known_language(each, LANGUAGES[0]) for each in wanted),
        ]
        rows = np.array([*(quote.row for quote in quotes), *[-1] * len(wanted)], np.int64)
        counted = np.isin(rows, scope)
        phrases = self.vocabulary.read(texts, langs)
        meanings = Meanings.of(phrases, counted, subject)
        leanings = stances(phrases, _reading(name, question))
        fewest = _FEWEST_DOCUMENTS + int(counted.sum()) // _PHRASES_FOR_ONE_MORE
        groups = group_phrases(meanings, leanings, counted, fewest)
        general = int(groups.max(initial=0)) + 1
        # An edit's phrase that names nothing must be said word for word to match.
        groups[groups == VAGUE] = np.where(rows[groups == VAGUE] < 0, UNGROUPED, general)
        names = self._apply(edits, texts, groups, counted, general + 1)
        themes = []
        for group, members in members_by_group(groups[: len(quotes)]).items():
            own = members[counted[members]]
            inside, everywhere = distinct(rows[own]), distinct(rows[members])
            outside = len(everywhere) - len(inside)
            is_marked = len(inside) * others >= _LEAST_LIFT * outside * len(scope)
            if len(inside) < (1 if group in names else fewest) or not is_marked:
                groups[members] = UNGROUPED
                continue
            ordered = _typical_first(own, texts, langs, meanings)
            theme = Theme(
                id=-1,
                section=name,
                question=question,
                name=names.get(group) or shown(texts[ordered[0]]),
                is_general=bool(group == general),
                quotes=tuple(quotes[at] for at in ordered),
                rows=inside,
                rated_rows=everywhere,
            )
            themes.append(theme)
        themes.sort(key=lambda theme: (theme.is_general, -theme.documents, theme.name))
        rest = np.flatnonzero((groups == UNGROUPED) & counted).tolist()
        return Section(
            name=name,
            question=question,
            themes=tuple(replace(theme, id=next(self._ids)) for theme in themes),
            scope=scope,
            rest=tuple(quotes[at] for at in rest),
        )

    def _apply(
        self, edits: list[ThemeEdit], texts: list[str], groups: Ints, counted: Flags, unused: int
    ) -> dict[int, str | None]:
        """Merge and hide in `groups`, whose last entries are the edits' own phrases.

        Gives the name, if any, of each group that an edit made.
        """
        names: dict[int, str | None] = {}
        verbatim = defaultdict(list)
        for at in np.flatnonzero(counted).tolist() if edits else ():
            verbatim[tuple(words_of(texts[at]))].append(at)
        places = count(len(texts) - sum(len(edit.phrases) for edit in edits))
        for target, edit in enumerate(edits, unused):
            chosen = np.zeros(len(groups), bool)
            for phrase, place in zip(edit.phrases, places, strict=False):
                same = verbatim.get(tuple(words_of(phrase)), [])
                held = groups[same or [place]]
                chosen[same] = True
                chosen |= np.isin(groups, held[held >= 0])
                if same or held[0] >= 0:
                    self.matched.add(phrase)
            earlier = [names[group] for group in groups[chosen].tolist() if names.get(group)]
            names[target] = edit.name or next(iter(earlier), None)
            self.hidden += edit.hide * len(set(groups[chosen & counted].tolist()))
            groups[chosen] = _HIDDEN if edit.hide else target
        return names


def linked(sections: Sequence[Section]) -> list[Section]:
    """The sections of one question, each theme with what is said together with it."""
    themes = {
        (section.name, id(quote.finding)): theme
        for section in sections
        if section.name in _LINKS
        for theme in section.themes
        for quote in theme.quotes
    }
    loose = {(each.name, id(quote.finding)) for each in sections for quote in each.rest}

    def links(theme: Theme, other: str) -> tuple[Link, ...]:
        rows: dict[Theme, set[int]] = defaultdict(set)
        phrases: Counter[str] = Counter()
        for quote in theme.quotes:
            if (finding := quote.finding) and other in ("claims", section_of(finding)):
                partner = themes.get((other, id(finding)))
                span = finding.claim if other == "claims" else finding
                if partner and not partner.is_general:
                    rows[partner].add(quote.row)
                elif span and (other, id(finding)) in loose:
                    phrases[shown(span.text)] += 1
        found = [Link(each.name, len(its), each.id) for each, its in rows.items() if len(its) > 1]
        found.sort(key=lambda link: (-link.documents, link.name))
        found += [Link(text, times, None) for text, times in phrases.most_common(_MOST_LINKS)]
        return tuple(found[:_MOST_LINKS])

    def with_links(theme: Theme) -> Theme:
        found = {label: links(theme, other) for other, label in _LINKS[theme.section].items()}
        return replace(theme, links={label: each for label, each in found.items() if each})

    return [
        replace(each, themes=tuple(map(with_links, each.themes))) if each.name in _LINKS else each
        for each in sections
    ]


def shown(text: str) -> str:
    """On one line, with entities decoded."""
    return " ".join(readable(text).text.split())


def _reading(section: str, question: str | None) -> Reading:
    if section == "answers":
        return reading_of(question or "")
    return "wish" if section in ("requests", "advice") else "statement"


def _typical_first(members: Ints, texts: list[str], langs: list[str], of: Meanings) -> list[int]:
    tried = spread(members, _NAMES_TRIED)
    places = tried.tolist()
    order = by_typicality([texts[at] for at in places], [langs[at] for at in places], of, tried)
    return [*tried[order].tolist(), *np.setdiff1d(members, tried, assume_unique=True).tolist()]

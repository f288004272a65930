import re
from itertools import pairwise
from pathlib import Path

import pytest
import typer
from markdown_it import MarkdownIt

from sayso.cli import command_line

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


class Page:
    def __init__(self, path):
        self.path = path
        self.tokens = MarkdownIt().enable("table").parse(path.read_text(encoding="utf-8"))

    def blocks(self, *languages):
        """Code blocks in order. An indented one has the language ""."""
        kinds = ("fence", "code_block")
        return [each for each in self.tokens if each.type in kinds and each.info in languages]

    @property
    def links(self):
        inline = (child for each in self.tokens for child in each.children or ())
        return [link for each in inline if (link := each.attrGet("href") or each.attrGet("src"))]

    @property
    def anchors(self):
        """As GitHub makes them."""
        titles = (title for title, _ in self._sections())
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

    def rows(self, heading=None):
        """The cells of each table row, headers aside: of the page, or under one heading."""
        rows = []
        for title, tokens in self._sections():
            for token, following in pairwise(tokens):
                if token.type == "tr_open":
                    rows.append([])
                elif token.type == "td_open" and heading in (None, title):
                    rows[-1].append(following.content)
        return [row for row in rows if row]

    def _sections(self):
        starts = [n for n, each in enumerate(self.tokens) if each.type == "heading_open"]
        for start, end in pairwise([*starts, None]):
            yield self.tokens[start + 1].content, self.tokens[start:end]


@pytest.fixture(scope="session")
def pages():
    return {path.relative_to(ROOT).as_posix(): Page(path) for path in PAGES}


@pytest.fixture(scope="session")
def program():
    return typer.main.get_command(command_line())


def pytest_generate_tests(metafunc):
    """A test that takes `page` runs for each, or for each that its module's `wants` accepts."""
    if "page" in metafunc.fixturenames:
        chosen = filter(getattr(metafunc.module, "wants", None), map(Page, PAGES))
        metafunc.parametrize("page", list(chosen), ids=lambda page: page.path.stem)

"""Find what people ask for, when things hold or break, and why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sayso.analysis import (
        Analysis,
        Answer,
        Answerer,
        Columns,
        Quote,
        Section,
        Theme,
        ThemeEdit,
        analyse,
        find_themes,
        group_answers,
        read_findings,
    )
    from sayso.errors import SaysoError
    from sayso.files.documents import read_documents
    from sayso.integrations.governing import Governed, governing
    from sayso.integrations.notebook import show
    from sayso.integrations.pandas import frame_documents, mine_column
    from sayso.mining.finder import Finder
    from sayso.mining.miner import Miner
    from sayso.patterns import (
        AdiosSettings,
        Grammar,
        Regime,
        Templates,
        compare_segments,
        find_patterns,
        learn_grammar,
    )
    from sayso.records import Document, Finding, Span, SplitDocument
    from sayso.report import write_report

__version__ = "0.2.0"
__all__ = [
    "AdiosSettings",
    "Analysis",
    "Answer",
    "Answerer",
    "Columns",
    "Document",
    "Finder",
    "Finding",
    "Governed",
    "Grammar",
    "Miner",
    "Quote",
    "Regime",
    "SaysoError",
    "Section",
    "Span",
    "SplitDocument",
    "Templates",
    "Theme",
    "ThemeEdit",
    "analyse",
    "compare_segments",
    "find_patterns",
    "find_themes",
    "frame_documents",
    "governing",
    "group_answers",
    "learn_grammar",
    "mine_column",
    "read_documents",
    "read_findings",
    "show",
    "write_report",
]

_NAMES_BY_MODULE = {
    "analysis": "Analysis Answer Answerer Columns Quote Section Theme ThemeEdit analyse "
    "find_themes group_answers read_findings",
    "errors": "SaysoError",
    "files.documents": "read_documents",
    "integrations.governing": "Governed governing",
    "integrations.notebook": "show",
    "integrations.pandas": "frame_documents mine_column",
    "mining.finder": "Finder",
    "mining.miner": "Miner",
    "patterns": "AdiosSettings Grammar Regime Templates compare_segments find_patterns "
    "learn_grammar",
    "records": "Document Finding Span SplitDocument",
    "report": "write_report",
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """Names load on first use: spaCy imports this package whenever it makes a pipeline."""
        for module, names in _NAMES_BY_MODULE.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

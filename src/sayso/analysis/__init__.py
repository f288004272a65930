"""Themes, trends and why-questions."""

from sayso.analysis.edits import ThemeEdit
from sayso.analysis.results import Quote, Section, Theme
from sayso.analysis.saved import read_findings
from sayso.analysis.segments import Columns
from sayso.analysis.study import Analysis, analyse, find_themes
from sayso.analysis.why.answers import Answer, Answerer
from sayso.analysis.why.repeats import group_answers

__all__ = [
    "Analysis",
    "Answer",
    "Answerer",
    "Columns",
    "Quote",
    "Section",
    "Theme",
    "ThemeEdit",
    "analyse",
    "find_themes",
    "group_answers",
    "read_findings",
]

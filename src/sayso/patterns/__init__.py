"""Phrase patterns around key terms, and the ADIOS grammar learner beneath them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sayso.patterns.contrasts import compare_segments
    from sayso.patterns.grammar import Grammar
    from sayso.patterns.induction import learn_grammar
    from sayso.patterns.settings import AdiosSettings, Regime
    from sayso.patterns.survey import find_patterns
    from sayso.patterns.templates import Templates

_MODULES = {
    "AdiosSettings": "settings",
    "Grammar": "grammar",
    "Regime": "settings",
    "Templates": "templates",
    "compare_segments": "contrasts",
    "find_patterns": "survey",
    "learn_grammar": "induction",
}
__all__ = [
    "AdiosSettings",
    "Grammar",
    "Regime",
    "Templates",
    "compare_segments",
    "find_patterns",
    "learn_grammar",
]


def __getattr__(name: str) -> Any:
    """Names load on first use, since Numba takes most of a second to import."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

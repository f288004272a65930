"""The one protocol that every model and method follows, and how each is found by name."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Protocol

from sayso.errors import SaysoError, require_extra
from sayso.methods.conditions.variants import VARIANTS
from sayso.mining.folders import BUNDLED, MANIFEST, fingerprint_of, read_manifest
from sayso.records import KINDS, Finding, SplitDocument


class Finder(Protocol):
    def find(self, batch: Sequence[SplitDocument]) -> list[list[Finding]]:
        """Each document's findings in text order. Several threads may call this at once."""
        ...


# A finder's module, which has `load(folder: Path | None, min_score: float | None) -> Finder`;
# then any extra that it needs, and that extra's modules.
_BY_NAME: dict[str, tuple[str, ...]] = {
    "chikersal": ("sayso.methods.conditions.chikersal",),
    "mausam": ("sayso.methods.conditions.mausam", "methods", "spacy"),
    "suggestion-rules": ("sayso.methods.suggestions.rules",),
}
_BY_SAVED_METHOD: dict[str, tuple[str, ...]] = {
    "tagger": ("sayso.mining.tagger",),
    **dict.fromkeys(VARIANTS, ("sayso.methods.conditions.neural", "train", "torch")),
    "suggestion-odds": ("sayso.methods.suggestions.odds", "methods", "spacy"),
    "suggestion-hybrid": ("sayso.methods.suggestions.hybrid", "methods", "spacy"),
    "why-logitboost": ("sayso.methods.reasons.why", "methods", "spacy", "sklearn"),
    "why-causative": ("sayso.methods.reasons.why", "methods", "spacy", "sklearn"),
}
_RULE_FILES = ("rules.txt", "lexicon.txt")


def load_finder(model: str | Path, *, min_score: float | None = None) -> Finder:
    """The finder called `model`, or the one saved in that folder."""
    if model in BUNDLED and min_score is None:
        return _bundled(str(model))
    return _load(model, min_score)


@cache
def _bundled(name: str) -> Finder:
    """Loading takes far longer than mining a text, and many calls make a miner of their own."""
    return _load(name, None)


def _load(model: str | Path, min_score: float | None) -> Finder:
    folder: Path | None = None
    if model in _BY_NAME:
        module, *extra = _BY_NAME[str(model)]
    else:
        folder = model_folder(model)
        module, *extra = _saved_in(folder)
    if extra:
        require_extra(*extra)
    finder: Finder = import_module(module).load(folder, min_score)
    return finder


def model_fingerprint(model: str) -> Callable[[], str]:
    """A function for what tells this model from any other of the same release."""
    return (lambda: model) if model in _BY_NAME else fingerprint_of(model_folder(model))


def kinds_of(finder: Finder) -> tuple[str, ...]:
    """A finder that looks for only one kind names it as its `kind`."""
    kind = getattr(finder, "kind", None)
    return (kind,) if kind in KINDS else KINDS


def _saved_in(folder: Path) -> tuple[str, ...]:
    # Users write rule files by hand, so a folder of those needs no manifest.
    if not (folder / MANIFEST).exists() and any((folder / name).exists() for name in _RULE_FILES):
        return _BY_NAME["suggestion-rules"]
    method = read_manifest(folder)["method"]
    if method not in _BY_SAVED_METHOD:
        raise SaysoError(f"{folder} holds a '{method}' model, unknown here. Upgrade sayso.")
    return _BY_SAVED_METHOD[method]


def is_model(name: str) -> bool:
    """Whether `name` is a bundled or a saved model, and not something else such as an encoder."""
    return name in BUNDLED or Path(name, MANIFEST).is_file()


def model_folder(model: str | Path) -> Path:
    if model in BUNDLED:
        return BUNDLED[str(model)]
    if Path(model).is_dir():
        return Path(model)
    if model in _BY_SAVED_METHOD:
        raise SaysoError(
            f"'{model}' ships no weights. Run `sayso train LABELS --method {model} -o FOLDER`, "
            "then give that folder."
        )
    raise SaysoError(
        f"there is no model '{model}'. Choose {', '.join([*BUNDLED, *_BY_NAME])}, "
        "or a folder that `sayso train` wrote or that holds your own rules.txt."
    )

"""The one protocol that every model and method follows, and how each is found by name."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Protocol

from sayso.errors import SaysoError
from sayso.mining.folders import BUNDLED, MANIFEST, read_manifest
from sayso.records import Finding, SplitDocument


class Finder(Protocol):
    def find(self, batch: Sequence[SplitDocument]) -> list[list[Finding]]:
        """Each document's findings in text order. Several threads may call this at once."""
        ...


# Modules are imported on use, since some need an extra. Each has a function
# `load(folder: Path | None, min_score: float | None) -> Finder`.
_BY_NAME: dict[str, str] = {}
_BY_SAVED_METHOD = {"tagger": "sayso.mining.tagger"}


def load_finder(model: str | Path, *, min_score: float | None = None) -> Finder:
    """The finder called `model`, or the one saved in that folder."""
    folder: Path | None = None
    if model in _BY_NAME:
        module = _BY_NAME[str(model)]
    else:
        folder = model_folder(model)
        method = read_manifest(folder)["method"]
        if method not in _BY_SAVED_METHOD:
            raise SaysoError(f"{folder} holds a '{method}' model, unknown here. Upgrade sayso.")
        module = _BY_SAVED_METHOD[method]
    finder: Finder = import_module(module).load(folder, min_score)
    return finder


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
        "or a folder that `sayso train` wrote."
    )

"""Everything that `sayso train` can train, by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from sayso.errors import check_choice, require_extra
from sayso.mining.folders import check_replaceable
from sayso.records import LabelledSentence


@dataclass(frozen=True, kw_only=True)
class Job:
    """What to learn from and where to save it. `dev` only sets thresholds.

    `start` is the model or encoder to start from, for a method that has one. `progress` is called
    with the work done and the work in all.
    """

    train: Sequence[LabelledSentence]
    dev: Sequence[LabelledSentence]
    folder: Path
    start: str | None = None
    epochs: int | None = None
    seed: int = 0
    progress: Callable[[int, int], None] = lambda done, total: None


# A method's module, which has `train(job: Job) -> None`; its extra; that extra's modules.
METHODS: dict[str, tuple[str, ...]] = {
    "tagger": ("sayso.training.finetune", "train", "torch", "onnx"),
    "suggestion-odds": ("sayso.methods.suggestions.odds", "methods", "spacy"),
    "suggestion-hybrid": ("sayso.methods.suggestions.hybrid", "methods", "spacy"),
    "why-logitboost": ("sayso.methods.reasons.why", "methods", "spacy", "sklearn"),
    "why-causative": ("sayso.methods.reasons.causative", "methods", "spacy", "sklearn"),
}


def train(job: Job, method: str = "tagger") -> None:
    """Train, and save a folder that `Miner` and `--model` load."""
    module, extra, *needed = METHODS[check_choice("method", method, METHODS)]
    require_extra(extra, *needed)
    check_replaceable(job.folder)
    import_module(module).train(job)

"""Everything that `sayso train` can train, by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from sayso.errors import SaysoError, check_choice, require_extra
from sayso.methods.conditions.variants import VARIANTS
from sayso.mining.folders import check_replaceable
from sayso.records import LabelledSentence


@dataclass(frozen=True, kw_only=True)
class Job:
    """What to learn from and where to save it. `dev` only sets thresholds.

    `start` is the model or encoder to start from, for a method that has one. `progress` is called
    with the work done and the work in all. `rate` is a tagger's learning rate, and `prevalence`
    the share of positive sentences to set its threshold for. `train` fills in `method`, for a
    module with several.
    """

    train: Sequence[LabelledSentence]
    dev: Sequence[LabelledSentence]
    folder: Path
    start: str | None = None
    epochs: int | None = None
    rate: float | None = None
    prevalence: float | None = None
    seed: int = 0
    method: str = "tagger"
    progress: Callable[[int, int], None] = lambda done, total: None


# A method's module, which has `train(job: Job) -> None`; its extra; that extra's modules.
METHODS: dict[str, tuple[str, ...]] = {
    "tagger": ("sayso.training.finetune", "train", "torch", "onnx"),
    **dict.fromkeys(
        VARIANTS, ("sayso.methods.conditions.fitting", "train,methods", "torch", "gensim")
    ),
    "suggestion-odds": ("sayso.methods.suggestions.odds", "methods", "spacy"),
    "suggestion-hybrid": ("sayso.methods.suggestions.hybrid", "methods", "spacy"),
    "why-logitboost": ("sayso.methods.reasons.why", "methods", "spacy", "sklearn"),
    "why-causative": ("sayso.methods.reasons.causative", "methods", "spacy", "sklearn"),
}


def train(job: Job, method: str = "tagger") -> None:
    """Train, and save a folder that `Miner` and `--model` load."""
    method = check_method(method)
    if method != "tagger" and (job.rate or job.prevalence):
        raise SaysoError("--rate and --prevalence are for a tagger. Leave them out.")
    if job.prevalence and not any(sentence.verdicts for sentence in job.dev):
        raise SaysoError("--prevalence needs a 0 or 1 for each sentence. Leave it out for spans.")
    check_replaceable(job.folder)
    import_module(METHODS[method][0]).train(replace(job, method=method))


def check_method(name: str) -> str:
    """The method that `name` spells. Raises unless it is known and its extra is installed."""
    method = check_choice("method", name, METHODS)
    require_extra(*METHODS[method][1:])
    return method

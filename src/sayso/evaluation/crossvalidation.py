"""Training a method on all folds but one, and keeping its answers so that a run can resume."""

import hashlib
import json
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import sayso
from sayso.errors import SaysoError
from sayso.evaluation.fields import label_fields, labels_from
from sayso.evaluation.scoring import scorable
from sayso.evaluation.trials import Trial
from sayso.files.atomic import replacing
from sayso.methods.conditions.variants import VARIANTS
from sayso.mining.finder import kinds_of, load_finder
from sayso.mining.folders import read_manifest
from sayso.mining.miner import languages_of
from sayso.records import LabelledSentence
from sayso.training import methods
from sayso.training.splits import split_labels

FORMAT_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Training:
    """The options of `sayso train`. Finished folds are saved in the folder `keep`, if given."""

    start: str | None = None
    epochs: int | None = None
    seed: int = 0
    keep: Path | None = None


class Outcome(NamedTuple):
    """`epochs` is the number that ran, where the method records it."""

    trial: Trial
    seconds: float
    epochs: int | None


@dataclass(frozen=True)
class Fold:
    """One round of cross-validation. `sentences` holds all the folds, as `assign_folds` gives."""

    method: str
    sentences: Sequence[LabelledSentence]
    held_out: int
    training: Training

    def run(self) -> Outcome:
        """The saved outcome, or else that of training on the other folds, partial rows and all."""
        if saved := self.saved():
            return saved
        if self.training.keep:
            self.training.keep.mkdir(parents=True, exist_ok=True)
        record = self._train_and_answer()
        if path := self._path():
            with replacing(path) as draft:
                draft.write_text(json.dumps(record), encoding="utf-8")
        return self._outcome(record)

    def saved(self) -> Outcome | None:
        """The outcome of an earlier run with the same method, sentences and options."""
        path = self._path()
        if path is None or not path.exists():
            return None
        try:
            return self._outcome(json.loads(path.read_bytes()))
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise SaysoError(f"{path} is damaged. Delete it, and that fold runs again.") from error

    def _train_and_answer(self) -> dict[str, Any]:
        started, options = time.monotonic(), self.training
        rest = [replace(each, split=None) for each in self.sentences if each.fold != self.held_out]
        splits = split_labels(rest, options.seed)
        # The encoder-decoder has no threshold to set, so it learns from all of the other folds.
        train, dev = (rest, []) if self.method in VARIANTS else (splits.train, splits.dev)
        with tempfile.TemporaryDirectory(prefix="sayso-") as scratch:
            job = methods.Job(
                train=train,
                dev=dev,
                folder=Path(scratch, "model"),
                start=options.start,
                epochs=options.epochs,
                seed=options.seed,
            )
            methods.train(job, self.method)
            finder, manifest = load_finder(job.folder), read_manifest(job.folder)
            trial = Trial.run(self.method, finder, self._tested())
        return {
            "format_version": FORMAT_VERSION,
            "seconds": time.monotonic() - started,
            "epochs": manifest.get("epochs"),
            "languages": languages_of(finder),
            "kinds": kinds_of(finder),
            "found": [*map(label_fields, trial.found)],
        }

    def _outcome(self, record: dict[str, Any]) -> Outcome:
        tested = scorable(self._tested(), record["languages"], record["kinds"])
        found = [[*labels_from(row)] for _, row in zip(tested, record["found"], strict=True)]
        return Outcome(Trial(self.method, tested, found), record["seconds"], record["epochs"])

    def _tested(self) -> list[LabelledSentence]:
        return [each for each in self.sentences if each.fold == self.held_out]

    def _path(self) -> Path | None:
        """Named after all that the answers depend on, so that a change never meets stale ones."""
        options = self.training
        if options.keep is None:
            return None
        start = options.start and (options.start, _changed_at(Path(options.start)))
        settings = FORMAT_VERSION, sayso.__version__, start, options.epochs, options.seed
        digest = hashlib.sha256(ascii(settings).encode())
        for each in self.sentences:
            marks = each.labels, sorted(each.complete), sorted(each.verdicts.items())
            digest.update(ascii((each.text, each.lang, each.fold, marks)).encode())
        return options.keep / f"{self.method}.fold-{self.held_out}.{digest.hexdigest()[:16]}.json"


def _changed_at(path: Path) -> list[int]:
    return [each.stat().st_mtime_ns for each in (path, *sorted(path.rglob("*"))) if each.is_file()]

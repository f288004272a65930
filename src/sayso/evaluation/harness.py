"""Running any finders and methods over the same labelled sentences."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from sayso.errors import SaysoError
from sayso.evaluation.crossvalidation import Fold, Training
from sayso.evaluation.folds import assign_folds, repeat_key
from sayso.evaluation.scoring import scorable
from sayso.evaluation.trials import Trial
from sayso.mining.finder import load_finder
from sayso.records import LabelledSentence
from sayso.training.methods import METHODS, check_method

PARTS = 10
"""Without cross-validation, sentences are dealt into this many folds for ranking alone."""


class Harness:
    """Each of `models` is a finder, or a method that is trained anew for each of `folds`.

    Every name and option is checked here, before any work is spent.
    """

    def __init__(
        self, models: Iterable[str], *, folds: int | None = None, training: Training | None = None
    ) -> None:
        self._models = list(dict.fromkeys(models))
        self._folds = folds
        self._training = options = training or Training()
        methods = [name for name in self._models if name in METHODS and not Path(name).is_dir()]
        if folds is not None and folds < 2:
            raise SaysoError(f"the number of folds is {folds}. Give 2 or more.")
        if methods and not folds:
            raise SaysoError(
                f"'{methods[0]}' learns from labels. Give --folds 4 to cross-validate it, or give "
                "a folder that `sayso train` wrote."
            )
        if not methods and (options.start or options.epochs or options.keep):
            raise SaysoError(
                "--from, --epochs and --keep apply to a method that is trained, and no --model is "
                "one. Leave them out, or name a method such as tagger."
            )
        self.methods = [*map(check_method, methods)]
        self.finders = {name: load_finder(name) for name in self._models if name not in methods}

    def run(
        self,
        sentences: Sequence[LabelledSentence],
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> list[Trial]:
        """A trial a model, in order. Partly labelled sentences are learnt from, never scored."""
        distinct = len({repeat_key(sentence.text) for sentence in scorable(sentences)})
        if not distinct:
            raise SaysoError(
                "every sentence is only partly labelled, so none can be scored. Give --face-value "
                "to take a missing span as meaning that there is none."
            )
        if self._folds and distinct < self._folds:
            raise SaysoError(
                f"{distinct} distinct sentences cannot fill {self._folds} folds. Give fewer."
            )
        folds = self._folds or PARTS
        sentences = assign_folds(sentences, folds, self._training.seed)
        done, total = 0, len(self.finders) + folds * len(self.methods)
        trials = []
        for name in self._models:
            parts = []
            for fold in range(1 if name in self.finders else folds):
                progress(done, total)
                parts.append(
                    Trial.run(name, self.finders[name], sentences)
                    if name in self.finders
                    else Fold(name, sentences, fold, self._training).run().trial
                )
                done += 1
            trials.append(Trial.joined(name, parts))
        return trials

"""Rebuild the bundled models.

    python recipes/bundled_models.py DATA WORK [STEP...]

DATA is the folder that docs/model-card.md describes. WORK takes checkpoints and results: a run
that is stopped goes on where it was. With no STEP, `accurate` and `default` are trained from the
committed labels, each by way of a draft. The step `teacher_labels` makes the teacher's labels
again.
"""

import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from label_files import FOLDER, read_labels, read_places, write_labels
from pool import unlabelled_pool, vocabulary_samples
from sources import SourceDocument, invented_documents, unlabelled_documents
from splicing import splice
from tokenizers import Tokenizer

from sayso.files.atomic import replacing
from sayso.files.labelled import read_labelled
from sayso.mining.model import Model, Scoring
from sayso.records import LANGUAGES, LabelledSentence
from sayso.training.calibrate import calibrate
from sayso.training.distil import beliefs, soft_labels
from sayso.training.examples import Examples, make_examples
from sayso.training.export import to_model, to_network
from sayso.training.loop import Schedule, fit
from sayso.training.network import Network
from sayso.training.pretrained import (
    network_over_embeddings,
    pretrained_network,
    pretrained_tokenizer,
)
from sayso.training.vocabulary import cut_vocabulary, ids_in

TEACHER_ENCODER = "FacebookAI/xlm-roberta-base"
STUDENT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
VOCABULARY = 30_000
SPLICES = {"en": 50_000, "es": 55_000, "fr": 40_000, "it": 75_000}
# Of the pool's sentences in which `accurate` sees nothing.
EMPTY_SHARE_KEPT = 0.3

TEACHER = Schedule(epochs=1, encoder_rate=7e-5, frozen_layers=2, pieces_per_batch=800)
ACCURATE_DRAFT = Schedule(epochs=1, encoder_rate=1.5e-4, pieces_per_batch=1000)
ACCURATE = Schedule(epochs=1, encoder_rate=1.2e-4, pieces_per_batch=2000, seed=1)
DEFAULT_DRAFT = Schedule(
    epochs=6,
    encoder_rate=3e-3,
    head_rate=2e-3,
    embedding_rate=1.5e-3,
    pieces_per_batch=2500,
    dropout=0.15,
    weight_decay=0.05,
)
DEFAULT = replace(DEFAULT_DRAFT, epochs=3, pieces_per_batch=4000, seed=1)


class Recipe:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work
        work.mkdir(parents=True, exist_ok=True)

    def accurate(self) -> None:
        examples = make_examples(self._tokenizer, self._all_labels)
        self._model("accurate", self._accurate_draft, examples, ACCURATE)

    def default(self) -> None:
        relabelled = {each.id for each in self._added("round-4")}
        taught = [each for each in self._added("teacher") if each.id not in relabelled]
        parts = [make_examples(self._tokenizer, self._all_labels + taught)]
        parts += [self.distilled(lang) for lang in LANGUAGES]
        self._model("default", self._default_draft, Examples.joined(parts), DEFAULT)

    def distilled(self, lang: str) -> Examples:
        """What the draft of `accurate` finds in the rest of the pool, and in spliced sentences."""
        path = self.work / f"distilled-{lang}.npz"
        if not path.exists():
            network = self._accurate_draft()
            pool = beliefs(network, self._examples_in(lang, self._pool).ids)
            spared = np.random.default_rng(0).random(len(pool)) < EMPTY_SHARE_KEPT
            pool = pool.take(np.flatnonzero(spared | (pool.spans.lengths > 0)))
            parents = Examples.joined([pool, self._examples_in(lang, self._draft_labels)])
            spliced = beliefs(network, splice(parents, self._tokenizer, SPLICES[lang], seed=0))
            with replacing(path) as draft, draft.open("wb") as file:
                np.savez(file, *Examples.joined([pool, spliced]).arrays())
        return Examples.from_arrays(*np.load(path).values())

    def teacher_labels(self) -> None:
        """One pass over the first round of labels, then one over the second and the findings."""
        torch.manual_seed(0)
        tokenizer = pretrained_tokenizer(TEACHER_ENCODER)
        network = pretrained_network(TEACHER_ENCODER, layers=10)
        first = make_examples(tokenizer, self._added("round-1"))
        self._train("teacher-1", network, first, replace(TEACHER, decay_share=0.02))
        second = make_examples(tokenizer, self._added("round-2") + self._findings("train"))
        self._train("teacher-2", network, second, replace(TEACHER, decay_share=0.9, seed=1))
        labels = soft_labels(network, tokenizer, [each.text for each in self._added("teacher")])
        path = FOLDER / "teacher.jsonl.xz"
        write_labels(path, zip(read_places(path), labels, strict=True))

    def _accurate_draft(self) -> Network:
        return self._draft("accurate-draft", self._encoder, ACCURATE_DRAFT)

    def _default_draft(self) -> Network:
        def start() -> Network:
            return network_over_embeddings(self._encoder(), width=192, layers="RRR", screen_after=1)

        return self._draft("default-draft", start, DEFAULT_DRAFT)

    def _draft(self, name: str, start: Callable[[], Network], schedule: Schedule) -> Network:
        if not (self.work / name).exists():
            self._model(name, start, make_examples(self._tokenizer, self._draft_labels), schedule)
        return to_network(Model.load(self.work / name))

    def _model(
        self, name: str, start: Callable[[], Network], examples: Examples, schedule: Schedule
    ) -> None:
        network = start()
        self._train(name, network, examples, schedule)
        model = to_model(network, self._tokenizer, Scoring())
        calibrate(model, self._findings("dev")).save(self.work / name)

    def _train(self, name: str, network: Network, examples: Examples, schedule: Schedule) -> None:
        result, started = self.work / f"{name}.pt", time.monotonic()

        def progress(done: int, total: int) -> None:
            if done % 200 == 0 or done == total:
                seconds = time.monotonic() - started
                print(f"{name}: step {done} of {total}, {seconds:.0f} s", flush=True)

        if result.exists():
            network.load_state_dict(torch.load(result, weights_only=True))
            return
        checkpoint = self.work / f"{name}.checkpoint"
        fit(network, examples, schedule, checkpoint=checkpoint, progress=progress)
        torch.save(network.state_dict(), checkpoint)
        checkpoint.rename(result)

    def _encoder(self) -> Network:
        torch.manual_seed(0)
        kept = ids_in(pretrained_tokenizer(STUDENT_ENCODER), self._tokenizer)
        return pretrained_network(STUDENT_ENCODER, kept_ids=kept)

    def _examples_in(self, lang: str, sentences: Sequence[LabelledSentence]) -> Examples:
        return make_examples(self._tokenizer, [each for each in sentences if each.lang == lang])

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        path = self.work / "tokenizer.json"
        if not path.exists():
            samples = vocabulary_samples(unlabelled_documents(self.data), self.data)
            cut = cut_vocabulary(pretrained_tokenizer(STUDENT_ENCODER), samples, VOCABULARY)
            cut.save(str(path))
        return Tokenizer.from_file(str(path))

    @cached_property
    def _pool(self) -> list[LabelledSentence]:
        labelled = (each.text for each in self._draft_labels)
        return unlabelled_pool(unlabelled_documents(self.data), self.data, labelled)

    @cached_property
    def _early_labels(self) -> list[LabelledSentence]:
        rounds = [each for number in (1, 2, 3) for each in self._added(f"round-{number}")]
        return self._findings("train") + rounds + read_labelled(FOLDER / "invented.jsonl.gz")

    @cached_property
    def _draft_labels(self) -> list[LabelledSentence]:
        return self._added("teacher") + self._early_labels

    @cached_property
    def _all_labels(self) -> list[LabelledSentence]:
        return self._early_labels + self._added("round-4")

    @cached_property
    def _documents(self) -> dict[tuple[str, str], SourceDocument]:
        documents = *unlabelled_documents(self.data), *invented_documents()
        return {(each.source, each.id): each for each in documents}

    def _findings(self, split: str) -> list[LabelledSentence]:
        return read_labelled(self.data / "findings", split=split)

    def _added(self, name: str) -> list[LabelledSentence]:
        return read_labels(FOLDER / f"{name}.jsonl.xz", self._documents)


if __name__ == "__main__":
    recipe = Recipe(Path(sys.argv[1]), Path(sys.argv[2]))
    for step in sys.argv[3:] or ("accurate", "default"):
        getattr(recipe, step)()

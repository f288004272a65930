"""Rebuild the bundled models.

    python recipes/bundled_models.py DATA WORK [STEP...]

DATA is the folder that docs/model-card.md describes. WORK takes checkpoints and results: a run
that is stopped goes on where it was. With no STEP, `default` and `accurate` are trained.

They learn from the committed labels, and also from spliced sentences if the step `splices` has
been run. That trains the teacher, and is work for a GPU. The step `teacher_labels` makes the
teacher's committed labels again.
"""

import sys
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from label_files import FOLDER, read_labels, write_labels
from pool import PoolSentence, unlabelled_pool, vocabulary_samples
from sources import SourceDocument, invented_documents, unlabelled_documents
from splicing import splice
from tokenizers import Tokenizer

from sayso.files.atomic import replacing
from sayso.files.labelled import read_labelled
from sayso.mining.model import Scoring
from sayso.records import LANGUAGES, LabelledSentence
from sayso.training.calibrate import calibrate
from sayso.training.distil import as_labels, beliefs
from sayso.training.examples import Examples, make_examples
from sayso.training.export import to_model
from sayso.training.loop import Schedule, fit
from sayso.training.network import Network
from sayso.training.pretrained import (
    network_over_embeddings,
    pretrained_network,
    pretrained_tokenizer,
)
from sayso.training.vocabulary import cut_vocabulary, ids_in

TEACHER_ENCODER = "FacebookAI/xlm-roberta-large"
STUDENT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
VOCABULARY = 30_000
SPLICES = {"en": 700_000, "es": 600_000, "fr": 500_000, "it": 700_000}

TEACHER = Schedule(epochs=3, encoder_rate=2.5e-5, pieces_per_batch=5000)
ACCURATE = Schedule(epochs=3, encoder_rate=4e-4, embedding_rate=1e-4, pieces_per_batch=20_000)
DEFAULT = Schedule(
    epochs=6,
    encoder_rate=4e-3,
    head_rate=3e-3,
    embedding_rate=2e-3,
    pieces_per_batch=20_000,
    dropout=0.1,
    weight_decay=0.05,
)


class Recipe:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work
        work.mkdir(parents=True, exist_ok=True)

    def default(self) -> None:
        encoder = self._encoder(STUDENT_ENCODER)
        network = network_over_embeddings(encoder, width=192, layers="RRR", screen_after=1)
        self._ship("default", network, DEFAULT)

    def accurate(self) -> None:
        self._ship("accurate", self._encoder(STUDENT_ENCODER), ACCURATE)

    def splices(self) -> None:
        for lang in LANGUAGES:
            self._spliced(lang)

    def teacher_labels(self) -> None:
        rows = []
        for lang, sentences in self._pool.items():
            places, _, texts = zip(*sentences, strict=True)
            labels = as_labels(self._believed(lang), self._tokenizer, texts)
            rows += zip(places, labels, strict=True)
        write_labels(FOLDER / "teacher.jsonl.xz", rows)

    def _ship(self, name: str, network: Network, schedule: Schedule) -> None:
        parts = [self._real(lang) for lang in LANGUAGES]
        parts += [self._spliced(x) for x in LANGUAGES if self._file(f"spliced-{x}").exists()]
        self._train(name, network, Examples.joined(parts), schedule)
        model = to_model(network, self._tokenizer, Scoring())
        calibrate(model, read_labelled(self.data / "findings", split="dev")).save(self.work / name)

    @cached_property
    def _teacher(self) -> Network:
        network = self._encoder(TEACHER_ENCODER)
        examples = Examples.joined([self._labelled(lang) for lang in LANGUAGES])
        self._train("teacher", network, examples, TEACHER)
        return network

    def _spliced(self, lang: str) -> Examples:
        def label() -> Examples:
            ids = splice(self._real(lang), self._tokenizer, SPLICES[lang], seed=0)
            return beliefs(self._teacher, ids)

        return self._kept(f"spliced-{lang}", label)

    def _real(self, lang: str) -> Examples:
        """The labelled sentences, and the pool with the teacher's labels, fresh or committed."""
        if self._file(f"believed-{lang}").exists():
            taught = self._believed(lang)
        else:
            taught = self._examples("taught", lang, lambda: self._added("teacher"))
        return Examples.joined([self._labelled(lang), taught])

    def _believed(self, lang: str) -> Examples:
        def unlabelled() -> list[LabelledSentence]:
            return [LabelledSentence(id="", text=x.text, lang=lang) for x in self._pool[lang]]

        return self._kept(
            f"believed-{lang}",
            lambda: beliefs(self._teacher, self._examples("pool", lang, unlabelled).ids),
        )

    def _labelled(self, lang: str) -> Examples:
        return self._examples("labelled", lang, lambda: self._labelled_sentences)

    def _examples(
        self, name: str, lang: str, read: Callable[[], Sequence[LabelledSentence]]
    ) -> Examples:
        return self._kept(
            f"{name}-{lang}",
            lambda: make_examples(self._tokenizer, [each for each in read() if each.lang == lang]),
        )

    def _kept(self, name: str, make: Callable[[], Examples]) -> Examples:
        path = self._file(name)
        if not path.exists():
            arrays = make().arrays()
            with replacing(path) as draft, draft.open("wb") as file:
                np.savez(file, *arrays)
        return Examples.from_arrays(*np.load(path).values())

    def _file(self, name: str) -> Path:
        return self.work / f"{name}.npz"

    def _train(self, name: str, network: Network, examples: Examples, schedule: Schedule) -> None:
        result, started = self.work / f"{name}.pt", time.monotonic()

        def progress(done: int, total: int) -> None:
            if done % 1000 == 0 or done == total:
                seconds = time.monotonic() - started
                print(f"{name}: step {done} of {total}, {seconds:.0f} s", flush=True)

        if result.exists():
            network.load_state_dict(torch.load(result, weights_only=True))
            return
        checkpoint = self.work / f"{name}.checkpoint"
        fit(network, examples, schedule, checkpoint=checkpoint, progress=progress)
        torch.save(network.state_dict(), checkpoint)
        checkpoint.rename(result)

    def _encoder(self, name: str) -> Network:
        torch.manual_seed(0)
        kept = ids_in(pretrained_tokenizer(name), self._tokenizer)
        return pretrained_network(name, kept_ids=kept)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        path = self.work / "tokenizer.json"
        if not path.exists():
            samples = vocabulary_samples(self._documents.values(), self.data)
            cut = cut_vocabulary(pretrained_tokenizer(STUDENT_ENCODER), samples, VOCABULARY)
            cut.save(str(path))
        return Tokenizer.from_file(str(path))

    @cached_property
    def _pool(self) -> dict[str, list[PoolSentence]]:
        labelled = (each.text for each in self._labelled_sentences)
        pool = unlabelled_pool(self._documents.values(), self.data, labelled)
        return {lang: [each for each in pool if each.lang == lang] for lang in LANGUAGES}

    @cached_property
    def _labelled_sentences(self) -> list[LabelledSentence]:
        findings = read_labelled(self.data / "findings", split="train")
        rounds = [each for number in (1, 2, 3) for each in self._added(f"round-{number}")]
        return findings + rounds + read_labelled(FOLDER / "invented.jsonl.gz")

    @cached_property
    def _documents(self) -> dict[tuple[str, str], SourceDocument]:
        documents = *unlabelled_documents(self.data), *invented_documents()
        return {(each.source, each.id): each for each in documents}

    def _added(self, name: str) -> list[LabelledSentence]:
        return read_labels(FOLDER / f"{name}.jsonl.xz", self._documents)


if __name__ == "__main__":
    recipe = Recipe(Path(sys.argv[1]), Path(sys.argv[2]))
    for step in sys.argv[3:] or ("default", "accurate"):
        getattr(recipe, step)()

"""Rebuild the bundled models.

    python recipes/bundled_models.py DATA WORK [STEP...]

DATA is the folder that docs/model-card.md describes. WORK takes checkpoints and results: a run
that is stopped goes on where it was. With no STEP, `default` and `accurate` are trained from the
committed labels. `teacher` and `teacher_labels`, in that order, make the teacher's labels again.
"""

import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import torch
from label_files import FOLDER, join_labels, read_labels, write_labels
from pool import PoolSentence, most_doubted, unlabelled_pool, vocabulary_samples
from sources import SourceDocument, unlabelled_documents
from tokenizers import Tokenizer

from sayso.files.labelled import read_labelled
from sayso.mining.folders import BUNDLED
from sayso.mining.miner import usable_cores
from sayso.mining.model import Model, Scoring
from sayso.mining.tagger import Tagger
from sayso.records import LabelledSentence
from sayso.training.batches import make_examples
from sayso.training.calibrate import calibrate
from sayso.training.distil import Teacher
from sayso.training.export import to_model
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
SENTENCES_IN_A_PART = 5_000

TEACHER = Schedule(epochs=1, encoder_rate=7e-5, frozen_layers=2, pieces_per_batch=800)
TEACHER_SENTENCES = 140_000
ACCURATE = Schedule(epochs=1, encoder_rate=1.5e-4, pieces_per_batch=1000)
DEFAULT = Schedule(
    epochs=6,
    encoder_rate=3e-3,
    head_rate=2e-3,
    embedding_rate=1.5e-3,
    pieces_per_batch=2500,
    dropout=0.15,
    weight_decay=0.05,
)


class Recipe:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work
        work.mkdir(parents=True, exist_ok=True)

    def teacher(self) -> None:
        """One pass over the first round of labels, then one over the second and the findings."""
        torch.manual_seed(0)
        tokenizer = pretrained_tokenizer(TEACHER_ENCODER)
        network = pretrained_network(TEACHER_ENCODER, layers=10)
        first = self._added("round-1")
        self._train("teacher-1", network, tokenizer, first, replace(TEACHER, decay_share=0.02))
        second = self._added("round-2") + self._findings("train")
        self._train(
            "teacher-2", network, tokenizer, second, replace(TEACHER, decay_share=0.9, seed=1)
        )
        to_model(network, tokenizer, Scoring()).save(self.work / "teacher")

    def teacher_labels(self) -> None:
        """The teacher is slow, so it reads the sentences that the shipped `default` doubts most."""
        scout = Tagger(Model.load(BUNDLED["default"]), min_score=0.05)
        seen = self._added("round-1") + self._added("round-2") + self._findings("train")
        pool = most_doubted(self._pool(seen), scout)[:TEACHER_SENTENCES]
        self._label("teacher", pool, FOLDER / "teacher.jsonl.xz")

    def _label(self, model: str, pool: Sequence[PoolSentence], result: Path) -> None:
        teacher = Teacher(Model.load(self.work / model))

        def label_part(first: int) -> Path:
            path = self.work / f"{model}-labels-{first}.jsonl.xz"
            if not path.exists():
                places, _, texts = zip(*pool[first : first + SENTENCES_IN_A_PART], strict=True)
                write_labels(path, zip(places, teacher.soft_labels(texts), strict=True))
                print(f"{model}: labelled from sentence {first} of {len(pool)}", flush=True)
            return path

        with ThreadPoolExecutor(usable_cores()) as threads:
            parts = list(threads.map(label_part, range(0, len(pool), SENTENCES_IN_A_PART)))
        join_labels(parts, result)

    def _pool(self, labelled: Sequence[LabelledSentence]) -> list[PoolSentence]:
        return unlabelled_pool(
            self._documents.values(), self.data, (each.text for each in labelled)
        )

    def default(self) -> None:
        """A small recurrent network learns from the teacher's labels and all the others."""
        torch.manual_seed(0)
        network = network_over_embeddings(self._encoder(), width=192, layers="RRR", screen_after=1)
        taught = self._added("teacher") + self._labelled
        self._train("default-1", network, self._tokenizer, taught, DEFAULT)
        self._ship("default", network)

    def accurate(self) -> None:
        torch.manual_seed(0)
        network = self._encoder()
        taught = self._added("teacher") + self._labelled
        self._train("accurate-1", network, self._tokenizer, taught, ACCURATE)
        self._ship("accurate", network)

    def _ship(self, name: str, network: Network) -> None:
        model = to_model(network, self._tokenizer, Scoring())
        calibrate(model, self._findings("dev")).save(self.work / name)

    def _encoder(self) -> Network:
        kept = ids_in(pretrained_tokenizer(STUDENT_ENCODER), self._tokenizer)
        return pretrained_network(STUDENT_ENCODER, kept_ids=kept)

    @cached_property
    def _labelled(self) -> list[LabelledSentence]:
        rounds = [each for number in (1, 2, 3) for each in self._added(f"round-{number}")]
        return self._findings("train") + rounds + read_labelled(FOLDER / "invented.jsonl.gz")

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        path = self.work / "tokenizer.json"
        if not path.exists():
            samples = vocabulary_samples(self._documents.values(), self.data)
            cut_vocabulary(pretrained_tokenizer(STUDENT_ENCODER), samples, VOCABULARY).save(
                str(path)
            )
        return Tokenizer.from_file(str(path))

    def _train(
        self,
        name: str,
        network: Network,
        tokenizer: Tokenizer,
        sentences: Sequence[LabelledSentence],
        schedule: Schedule,
    ) -> None:
        result, started = self.work / f"{name}.pt", time.monotonic()

        def progress(done: int, total: int, loss: float) -> None:
            if done % 100 == 0:
                print(
                    f"{name}: step {done} of {total}, {time.monotonic() - started:.0f} s",
                    flush=True,
                )

        if result.exists():
            network.load_state_dict(torch.load(result, weights_only=True))
            return
        checkpoint = self.work / f"{name}.checkpoint"
        examples = make_examples(tokenizer, sentences)
        fit(network, examples, schedule, checkpoint=checkpoint, progress=progress)
        torch.save(network.state_dict(), checkpoint)
        checkpoint.rename(result)

    @cached_property
    def _documents(self) -> dict[tuple[str, str], SourceDocument]:
        return {(each.source, each.id): each for each in unlabelled_documents(self.data)}

    def _findings(self, split: str) -> list[LabelledSentence]:
        return read_labelled(self.data / "findings", split=split)

    def _added(self, name: str) -> list[LabelledSentence]:
        return read_labels(FOLDER / f"{name}.jsonl.xz", self._documents)


if __name__ == "__main__":
    recipe = Recipe(Path(sys.argv[1]), Path(sys.argv[2]))
    for step in sys.argv[3:] or ("default", "accurate"):
        getattr(recipe, step)()

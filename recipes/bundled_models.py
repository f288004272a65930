"""Rebuild the bundled models.

    python recipes/bundled_models.py DATA WORK [STEP...]

DATA is the folder that docs/model-card.md describes. WORK takes checkpoints: a run that is
stopped goes on where it was, and a step whose result is already there is skipped.
"""

import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import torch
from label_files import FOLDER, read_labels
from sources import SourceDocument, unlabelled_documents
from tokenizers import Tokenizer

from sayso.files.labelled import read_labelled
from sayso.mining.model import Scoring
from sayso.records import LabelledSentence
from sayso.training.batches import make_examples
from sayso.training.export import to_model
from sayso.training.loop import Schedule, fit
from sayso.training.network import Network
from sayso.training.pretrained import pretrained_network, pretrained_tokenizer

TEACHER_ENCODER = "FacebookAI/xlm-roberta-base"
TEACHER = Schedule(epochs=1, encoder_rate=7e-5, frozen_layers=2, pieces_per_batch=800)


class Recipe:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work
        work.mkdir(parents=True, exist_ok=True)

    @cached_property
    def documents(self) -> dict[tuple[str, str], SourceDocument]:
        return {(each.source, each.id): each for each in unlabelled_documents(self.data)}

    def findings(self, split: str) -> list[LabelledSentence]:
        return read_labelled(self.data / "findings", split=split)

    def added(self, name: str) -> list[LabelledSentence]:
        return read_labels(FOLDER / f"{name}.jsonl.xz", self.documents)

    def train(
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

    def teacher(self) -> None:
        """One pass over the first round of labels, then one over the second and the findings."""
        torch.manual_seed(0)
        tokenizer = pretrained_tokenizer(TEACHER_ENCODER)
        network = pretrained_network(TEACHER_ENCODER, layers=10)
        self.train(
            "teacher-1",
            network,
            tokenizer,
            self.added("round-1"),
            replace(TEACHER, decay_share=0.02),
        )
        second = self.added("round-2") + self.findings("train")
        self.train(
            "teacher-2", network, tokenizer, second, replace(TEACHER, decay_share=0.9, seed=1)
        )
        to_model(network, tokenizer, Scoring()).save(self.work / "teacher")


if __name__ == "__main__":
    recipe = Recipe(Path(sys.argv[1]), Path(sys.argv[2]))
    for step in sys.argv[3:]:
        getattr(recipe, step)()

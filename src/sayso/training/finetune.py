"""Training a tagger on a user's labels, from a saved tagger or a pretrained encoder."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from sayso.mining.finder import is_model, model_folder
from sayso.mining.model import Model, Scoring
from sayso.records import KINDS, Label, LabelledSentence
from sayso.text.words import whole_words
from sayso.training.calibrate import calibrate
from sayso.training.distil import soft_labels
from sayso.training.encoder import TRANSFORMER
from sayso.training.examples import make_examples
from sayso.training.export import to_model, to_network
from sayso.training.loop import Schedule, fit
from sayso.training.methods import Job
from sayso.training.pretrained import pretrained_network, pretrained_tokenizer

_EPOCHS = 4
_RECURRENT = Schedule(
    epochs=_EPOCHS, encoder_rate=4e-4, head_rate=4e-4, embedding_rate=4e-4, pieces_per_batch=400
)
_PRETRAINED = Schedule(epochs=_EPOCHS, encoder_rate=5e-5, head_rate=5e-4, pieces_per_batch=400)


def train(job: Job) -> None:
    torch.manual_seed(job.seed)
    start = job.start or "default"
    beliefs: Sequence[tuple[Label, ...] | None] = [None] * len(job.train)
    if is_model(start):
        model = Model.load(model_folder(start))
        network, tokenizer = to_network(model), model.tokenizer
        beliefs = soft_labels(network, tokenizer, [sentence.text for sentence in job.train])
    else:
        network, tokenizer = pretrained_network(start), pretrained_tokenizer(start)
    sentences = [completed(*pair) for pair in zip(job.train, beliefs, strict=True)]
    schedule = _PRETRAINED if TRANSFORMER in network.shape.layers else _RECURRENT
    folder = job.folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    checkpoint = folder.with_name(f"{folder.name}.checkpoint")
    fit(
        network,
        make_examples(tokenizer, sentences),
        replace(schedule, epochs=job.epochs or _EPOCHS, seed=job.seed),
        checkpoint=checkpoint,
        progress=job.progress,
    )
    calibrate(to_model(network, tokenizer, Scoring()), job.dev).save(job.folder)
    checkpoint.unlink(missing_ok=True)


def completed(sentence: LabelledSentence, beliefs: tuple[Label, ...] | None) -> LabelledSentence:
    """The sentence with spans for its verdicts, and the first model's beliefs where it is silent.

    Rehearsing those beliefs keeps the kinds that the labels do not mention.
    """
    labels, complete = list(sentence.labels), set(sentence.complete)
    for kind in KINDS:
        believed = [label for label in beliefs or () if label.kind == kind]
        if kind in sentence.verdicts:
            labels += _somewhere(sentence, kind, believed) if sentence.verdicts[kind] else []
            complete.add(kind)
        elif beliefs is not None and kind not in complete:
            marked = [label for label in sentence.labels if label.kind == kind]
            labels += [each for each in believed if not any(_touch(each, one) for one in marked)]
            complete.add(kind)
    return replace(sentence, labels=tuple(labels), complete=frozenset(complete))


def _somewhere(sentence: LabelledSentence, kind: str, believed: list[Label]) -> list[Label]:
    """Spans whose chances add up to one or more: those believed, or else the whole sentence."""
    if total := sum(label.chance for label in believed):
        return [replace(label, chance=label.chance / min(total, 1.0)) for label in believed]
    extent = whole_words(sentence.text, 0, len(sentence.text))
    return [Label(kind, *extent)] if extent else []


def _touch(one: Label, other: Label) -> bool:
    return one.start < other.end and other.start < one.end

"""Training a tagger on a user's labels, from a saved tagger or a pretrained encoder."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import torch

from sayso.mining.finder import is_model, model_folder
from sayso.mining.model import Model
from sayso.records import KINDS, Label, LabelledSentence
from sayso.text.words import whole_words
from sayso.training.calibrate import calibrate
from sayso.training.distil import soft_labels
from sayso.training.encoder import TRANSFORMER, Architecture
from sayso.training.examples import Examples, make_examples
from sayso.training.export import to_model, to_network
from sayso.training.loop import Schedule, fit
from sayso.training.methods import Job
from sayso.training.pretrained import pretrained_network, pretrained_tokenizer

_EPOCHS = 4
_STEPS_IN_AN_EPOCH = 250
_PIECES_PER_BATCH = range(400, 1001)
_WIDEST_BASE_ENCODER = 768


def train(job: Job) -> None:
    torch.manual_seed(job.seed)
    start = job.start or "default"
    # An encoder knows no kinds, so it takes those that the labels leave out from `default`.
    guide = Model.load(model_folder(start if is_model(start) else "default"))
    network, tokenizer = to_network(guide), guide.tokenizer
    beliefs = soft_labels(network, tokenizer, [sentence.text for sentence in job.train])
    if not is_model(start):
        network, tokenizer = pretrained_network(start), pretrained_tokenizer(start)
    rehearsed = rarely_judged(job.train)
    examples = make_examples(
        tokenizer, [completed(*pair, rehearsed) for pair in zip(job.train, beliefs, strict=True)]
    )
    folder = job.folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    checkpoint = folder.with_name(f"{folder.name}.checkpoint")
    schedule = _schedule(job, network.shape, examples)
    fit(network, examples, schedule, checkpoint=checkpoint, progress=job.progress)
    model = to_model(network, tokenizer, guide.scoring)
    calibrate(model, job.dev, job.prevalence).save(job.folder)
    checkpoint.unlink(missing_ok=True)


def _schedule(job: Job, shape: Architecture, examples: Examples) -> Schedule:
    recurrent = TRANSFORMER not in shape.layers
    usual_rate = 1e-3 if recurrent else 5e-5 if shape.width <= _WIDEST_BASE_ENCODER else 1.5e-5
    rate = job.rate or usual_rate
    wanted = len(examples.ids.values) // _STEPS_IN_AN_EPOCH
    return Schedule(
        epochs=job.epochs or _EPOCHS,
        encoder_rate=rate,
        head_rate=rate if recurrent else 5e-4,
        embedding_rate=rate if recurrent else 0.0,
        pieces_per_batch=min(max(wanted, _PIECES_PER_BATCH[0]), _PIECES_PER_BATCH[-1]),
        seed=job.seed,
    )


def rarely_judged(sentences: Sequence[LabelledSentence]) -> set[str]:
    """The kinds whose absence the labels say too little about: in under a third of sentences."""
    return {
        kind
        for kind in KINDS
        if 3 * sum(kind in each.complete or kind in each.verdicts for each in sentences)
        < len(sentences)
    }


def completed(
    sentence: LabelledSentence, beliefs: Sequence[Label], rehearsed: Collection[str]
) -> LabelledSentence:
    """The sentence with spans for its verdicts, and an earlier model's beliefs where it is silent.

    Rehearsing those beliefs keeps the kinds that the labels do not mention.
    """
    labels, complete = list(sentence.labels), set(sentence.complete)
    for kind in KINDS:
        believed = [label for label in beliefs if label.kind == kind]
        if kind in sentence.verdicts:
            labels += _somewhere(sentence, kind, believed) if sentence.verdicts[kind] else []
            complete.add(kind)
        elif kind in rehearsed and kind not in complete:
            marked = [label for label in sentence.labels if label.kind == kind]
            labels += [each for each in believed if not any(_touch(each, one) for one in marked)]
            complete.add(kind)
    return replace(sentence, labels=tuple(labels), complete=frozenset(complete))


def _somewhere(sentence: LabelledSentence, kind: str, believed: list[Label]) -> list[Label]:
    """One sure span or more: those believed, or else the likeliest, or else the whole sentence.

    Spreading one finding over several spans would leave each of them under the threshold.
    """
    if sure := [label for label in believed if label.chance >= 0.5]:
        return [replace(label, chance=1.0) for label in sure]
    if believed:
        return [replace(max(believed, key=lambda label: label.chance), chance=1.0)]
    extent = whole_words(sentence.text, 0, len(sentence.text))
    return [Label(kind, *extent)] if extent else []


def _touch(one: Label, other: Label) -> bool:
    return one.start < other.end and other.start < one.end

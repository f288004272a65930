"""Training the encoder-decoder: cross-entropy, dropout, Adam and early stopping."""

import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from sayso.errors import SaysoError
from sayso.methods.conditions.embeddings import embed
from sayso.methods.conditions.examples import Tagged, learnable_languages, tagged, unlabelled
from sayso.methods.conditions.network import PADDING, UNITS, EncoderDecoder, padded
from sayso.methods.conditions.neural import Vocabulary, save
from sayso.methods.conditions.sequences import LENGTH, TAGS, windows
from sayso.methods.conditions.variants import VARIANTS
from sayso.training.hardware import best_device
from sayso.training.methods import Job

BATCH = 32
MOST_EPOCHS = 150
PATIENCE = 10
LEAST_GAIN = 0.001
"""An epoch improves significantly if it takes this share off the best loss so far."""

_BATCHES_SORTED_TOGETHER = 25


class Example(NamedTuple):
    """A window's words and tags. A word without a tag has `PADDING`, which the loss ignores."""

    ids: list[int]
    tags: list[int]


def train(job: Job) -> None:
    """`job.start` names unlabelled text, from which word2vec learns besides the labelled."""
    if job.start and not Path(job.start).exists():
        raise SaysoError(
            f"{job.start} does not exist. For this method, --from is a file or a folder of "
            "unlabelled text to learn embeddings from."
        )
    languages = learnable_languages(job.train)
    learn = tagged(job.train, languages)
    more = unlabelled(job.start, languages) if job.start else []
    stems, vectors = embed([each.stems for each in learn] + more, UNITS, job.seed)
    vocabulary = Vocabulary(stems)
    examples = list(windowed(learn, vocabulary))
    if not examples:
        raise SaysoError(
            "the sentences hold no words. Check that the text column is the right one."
        )
    job.folder.resolve().parent.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(job.seed)
    network = EncoderDecoder(VARIANTS[job.method], len(stems))
    network.initialise(torch.from_numpy(vectors))
    losses = fit(
        network.to(best_device()),
        examples,
        epochs=job.epochs or MOST_EPOCHS,
        seed=job.seed,
        progress=job.progress,
    )
    save(job.folder, job.method, network, vocabulary, languages=languages, losses=losses)


def windowed(sentences: Sequence[Tagged], vocabulary: Vocabulary) -> Iterator[Example]:
    for sentence in sentences:
        ids = vocabulary.ids(sentence.stems)
        tags = [TAGS.index(tag) if tag in TAGS else PADDING for tag in sentence.tags]
        for window in windows(len(ids)):
            if set(tags[window.read]) != {PADDING}:
                yield Example(ids[window.read], tags[window.read])


def fit(
    network: EncoderDecoder,
    learn: Sequence[Example],
    *,
    epochs: int,
    seed: int,
    progress: Callable[[int, int], None],
) -> list[float]:
    """Train in place until the loss stalls, and give each epoch's loss.

    That is the training loss, since the paper holds nothing out within a fold.
    """
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    shuffler = random.Random(seed)
    losses: list[float] = []
    network.train()
    while len(losses) < epochs and not has_stalled(losses):
        parts = []
        for batch in batches(learn, shuffler):
            optimizer.zero_grad()
            loss = summed_loss(network, batch)
            (loss / len(batch)).backward()
            optimizer.step()
            parts.append(loss.detach())
        losses.append(torch.stack(parts).sum().item() / len(learn))
        progress(len(losses), epochs)
    return losses


def has_stalled(losses: Sequence[float]) -> bool:
    """Whether the last `PATIENCE` epochs brought no significant improvement."""
    best = 0
    for epoch, loss in enumerate(losses):
        if loss < losses[best] * (1 - LEAST_GAIN):
            best = epoch
    return len(losses) - 1 - best >= PATIENCE


def summed_loss(network: EncoderDecoder, batch: Sequence[Example]) -> Tensor:
    """The paper's equation 5, summed over the batch."""
    device = network.embedder.weight.device
    ids, tags = (padded(rows, device) for rows in zip(*batch, strict=True))
    outputs = network(ids).flatten(0, 1)
    total = functional.nll_loss(outputs, tags.flatten(), ignore_index=PADDING, reduction="sum")
    return total / LENGTH


def batches(examples: Sequence[Example], shuffler: random.Random) -> list[list[Example]]:
    """In random order, each of sentences of about one length, since padding costs time."""
    shuffled = shuffler.sample(examples, len(examples))
    size = BATCH * _BATCHES_SORTED_TOGETHER
    ordered = [
        example
        for first in range(0, len(shuffled), size)
        for example in sorted(shuffled[first : first + size], key=lambda each: len(each.ids))
    ]
    cut = [ordered[first : first + BATCH] for first in range(0, len(ordered), BATCH)]
    return shuffler.sample(cut, len(cut))

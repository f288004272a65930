"""The training loss. Hard labels and a teacher's soft ones go through the same terms."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from sayso.training.batches import Batch
from sayso.training.network import Network, SpanLogits

_INSIDE_WEIGHT = 0.15
_SCREEN_WEIGHT = 0.3
_DETAIL_WEIGHT = 0.25


def summed_loss(network: Network, batch: Batch, dropout: float) -> Tensor:
    logits: SpanLogits = network(batch.ids, batch.present, dropout)
    loss = _span_loss(logits, batch)
    if len(batch.details):
        loss = loss + _DETAIL_WEIGHT * _detail_loss(network, logits, batch)
    return loss


def _span_loss(logits: SpanLogits, batch: Batch) -> Tensor:
    row, kind, first, last = batch.spans.unbind(1)
    starts = torch.zeros_like(logits.start).index_put_((row, kind, first), batch.chances, True)
    stops = torch.zeros_like(logits.start).index_put_((row, kind, last + 1), batch.chances, True)
    inside = (starts - stops).cumsum(-1).clamp(0, 1)
    # Where a kind is only partly labelled, nothing is known outside its marked spans.
    known = batch.present[:, None, :] & (batch.complete[..., None] | (inside > 0))
    anything = starts.sum(-1).amax(-1).clamp(0, 1)
    screened = batch.complete.all(-1) | (anything > 0)
    ends = cross_entropy(logits.end[row, kind, first], last, reduction="none")
    return (
        _binary_loss(logits.start, starts.clamp(0, 1), known)
        + (ends * batch.chances).sum()
        + _INSIDE_WEIGHT * _binary_loss(logits.inside, inside, known)
        + _SCREEN_WEIGHT * _binary_loss(logits.screen, anything, screened)
    )


def _binary_loss(logits: Tensor, targets: Tensor, known: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, targets, known.float(), reduction="sum")


def _detail_loss(network: Network, logits: SpanLogits, batch: Batch) -> Tensor:
    row, spans = batch.details[:, 0], batch.details[:, 1:4]
    types, pointers = network.details(logits.states[row], batch.present[row], spans)
    return cross_entropy(types, batch.details[:, 4], reduction="sum") + cross_entropy(
        pointers.flatten(0, 1), batch.details[:, 5:].flatten(), reduction="sum"
    )

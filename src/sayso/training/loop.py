"""The training loop: seeded, and resumable from a checkpoint."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from sayso.files.atomic import replacing
from sayso.training.batches import collate, plan_batches
from sayso.training.examples import Examples
from sayso.training.hardware import best_device, fast_twin
from sayso.training.loss import summed_loss
from sayso.training.network import Network

_CHECKPOINT_SECONDS = 180
_WARM_UP_SHARE = 0.04
_PIECES_PER_SENTENCE = 25


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """How to train. Rates warm up, hold, then fall to zero over the last `decay_share` of steps.

    An `embedding_rate` of 0 freezes the embeddings, and with them the lowest `frozen_layers`.
    """

    epochs: int
    encoder_rate: float
    head_rate: float = 1e-3
    embedding_rate: float = 0.0
    frozen_layers: int = 0
    decay_share: float = 0.8
    pieces_per_batch: int = 800
    dropout: float = 0.0
    weight_decay: float = 0.01
    seed: int = 0


Progress = Callable[[int, int], None]
"""Called after each step with the steps done and the steps in all."""


def fit(
    network: Network,
    examples: Examples,
    schedule: Schedule,
    *,
    checkpoint: Path | None = None,
    progress: Progress | None = None,
) -> None:
    """Train `network` in place, going on from `checkpoint` if the same job wrote it."""
    shuffler = np.random.default_rng(schedule.seed)
    plan = [
        batch
        for _ in range(schedule.epochs)
        for batch in plan_batches(examples.ids.lengths, schedule.pieces_per_batch, shuffler)
    ]
    device = best_device()
    network.to(device)
    optimizer = torch.optim.AdamW(
        _parameter_groups(network, schedule), betas=(0.9, 0.98), fused=True
    )
    rates = [group["lr"] for group in optimizer.param_groups]
    job = _fingerprint(network, examples, schedule)
    done = _resume(checkpoint, job, network, optimizer)
    twin = fast_twin(network).train()
    exact, rough = ([x for x in each.parameters() if x.requires_grad] for each in (network, twin))
    saved_at = time.monotonic()
    for step in range(done, len(plan)):
        torch.manual_seed(schedule.seed * len(plan) + step)
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * _rate_share(step, len(plan), schedule.decay_share)
        loss = summed_loss(twin, collate(examples.take(plan[step]), device), schedule.dropout)
        loss = loss * _PIECES_PER_SENTENCE / schedule.pieces_per_batch
        gradients = torch.autograd.grad(loss, rough, materialize_grads=True)
        _update(optimizer, exact, rough, gradients)
        if progress:
            progress(step + 1, len(plan))
        if checkpoint and time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
            with replacing(checkpoint) as draft:
                torch.save({"job": job, "done": step + 1, **state}, draft)
            saved_at = time.monotonic()
    optimizer.zero_grad()
    network.cpu().requires_grad_(True)


def _fingerprint(network: Network, examples: Examples, schedule: Schedule) -> str:
    digest = hashlib.sha256(repr((network.shape, schedule)).encode())
    # The first layer tells two starting models of one shape apart.
    first_layer = next(network.encoder.layers.parameters()).detach().cpu().numpy()
    for array in (first_layer, *examples.arrays()):
        digest.update(array.tobytes())
    return digest.hexdigest()


def _parameter_groups(network: Network, schedule: Schedule) -> list[dict[str, object]]:
    groups = defaultdict(list)
    for name, parameter in network.named_parameters():
        if name.startswith("encoder.layers."):
            frozen = int(name.split(".")[2]) < schedule.frozen_layers
            rate = 0.0 if frozen else schedule.encoder_rate
        else:
            rate = schedule.embedding_rate if name.startswith("encoder.") else schedule.head_rate
        parameter.requires_grad_(rate > 0)
        if rate:
            groups[rate, schedule.weight_decay if parameter.ndim > 1 else 0.0].append(parameter)
    return [
        {"params": parameters, "lr": rate, "weight_decay": decay}
        for (rate, decay), parameters in groups.items()
    ]


def _rate_share(step: int, steps: int, decay_share: float) -> float:
    rising = (step + 1) / (_WARM_UP_SHARE * steps)
    falling = (steps - step) / (decay_share * steps)
    return min(rising, 1.0, falling)


@torch.no_grad()
def _update(
    optimizer: torch.optim.Optimizer,
    exact: list[nn.Parameter],
    rough: list[nn.Parameter],
    gradients: Sequence[Tensor],
) -> None:
    """Step the exact weights by the gradients of their low-precision twins, and copy them back."""
    for parameter, gradient in zip(exact, gradients, strict=True):
        if parameter.grad is None:
            parameter.grad = torch.empty_like(parameter)
        parameter.grad.copy_(gradient)
    nn.utils.clip_grad_norm_(exact, 5.0, foreach=True)
    optimizer.step()
    for parameter, twin in zip(exact, rough, strict=True):
        twin.copy_(parameter)


def _resume(
    checkpoint: Path | None, job: str, network: Network, optimizer: torch.optim.Optimizer
) -> int:
    if checkpoint is None or not checkpoint.exists():
        return 0
    state = torch.load(checkpoint, map_location="cpu", weights_only=True)
    if state["job"] != job:
        return 0
    network.load_state_dict(state["network"])
    optimizer.load_state_dict(state["optimizer"])
    return int(state["done"])

"""The training loop: seeded, and resumable from a checkpoint."""

import copy
import hashlib
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import nn

from sayso.files.atomic import replacing
from sayso.training.batches import Example, collate, plan_batches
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


Progress = Callable[[int, int, float], None]
"""Called after each step with the steps done, the steps in all and the loss a sentence."""


def fit(
    network: Network,
    examples: Sequence[Example],
    schedule: Schedule,
    *,
    checkpoint: Path | None = None,
    progress: Progress | None = None,
) -> None:
    """Train `network` in place, going on from `checkpoint` if the same job wrote it."""
    shuffler = random.Random(schedule.seed)
    plan = [
        batch
        for _ in range(schedule.epochs)
        for batch in plan_batches(examples, schedule.pieces_per_batch, shuffler)
    ]
    device, precision = _hardware()
    network.to(device)
    optimizer = torch.optim.AdamW(
        _parameter_groups(network, schedule), betas=(0.9, 0.98), fused=True
    )
    rates = [group["lr"] for group in optimizer.param_groups]
    job = hashlib.sha256(repr((network.shape, schedule, examples)).encode()).hexdigest()
    done = _resume(checkpoint, job, network, optimizer)
    # A low-precision twin does the arithmetic, which is faster on a CPU than autocasting.
    twin = copy.deepcopy(network).to(precision).train()
    pairs = [
        pair
        for pair in zip(network.parameters(), twin.parameters(), strict=True)
        if pair[0].requires_grad
    ]
    saved_at = time.monotonic()
    for step in range(done, len(plan)):
        torch.manual_seed(schedule.seed * len(plan) + step)
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * _rate_share(step, len(plan), schedule.decay_share)
        loss = summed_loss(twin, collate(plan[step]).to(device), schedule.dropout)
        (loss * _PIECES_PER_SENTENCE / schedule.pieces_per_batch).backward()
        _update(optimizer, pairs)
        if progress:
            progress(step + 1, len(plan), loss.item() / len(plan[step]))
        if checkpoint and time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
            with replacing(checkpoint) as draft:
                torch.save({"job": job, "done": step + 1, **state}, draft)
            saved_at = time.monotonic()
    optimizer.zero_grad()
    network.cpu().requires_grad_(True)


def _hardware() -> tuple[torch.device, torch.dtype]:
    if torch.cuda.is_available():
        return torch.device("cuda"), torch.float32
    # Without the instructions for it, bfloat16 is some twenty times slower than float32.
    native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.device("cpu"), torch.bfloat16 if native else torch.float32


def _parameter_groups(network: Network, schedule: Schedule) -> list[dict[str, object]]:
    groups = []
    for name, parameter in network.named_parameters():
        if name.startswith("encoder.layers."):
            frozen = int(name.split(".")[2]) < schedule.frozen_layers
            rate = 0.0 if frozen else schedule.encoder_rate
        else:
            rate = schedule.embedding_rate if name.startswith("encoder.") else schedule.head_rate
        parameter.requires_grad_(rate > 0)
        if rate:
            decay = schedule.weight_decay if parameter.ndim > 1 else 0.0
            groups.append({"params": [parameter], "lr": rate, "weight_decay": decay})
    return groups


def _rate_share(step: int, steps: int, decay_share: float) -> float:
    rising = (step + 1) / (_WARM_UP_SHARE * steps)
    falling = (steps - step) / (decay_share * steps)
    return min(rising, 1.0, falling)


@torch.no_grad()
def _update(
    optimizer: torch.optim.Optimizer, pairs: list[tuple[nn.Parameter, nn.Parameter]]
) -> None:
    for exact, rough in pairs:
        if exact.grad is None:
            exact.grad = torch.zeros_like(exact)
        if rough.grad is None:
            exact.grad.zero_()
        else:
            exact.grad.copy_(rough.grad)
        rough.grad = None
    nn.utils.clip_grad_norm_([exact for exact, _ in pairs], 5.0, foreach=True)
    optimizer.step()
    for exact, rough in pairs:
        rough.copy_(exact)


def _resume(
    checkpoint: Path | None, job: str, network: Network, optimizer: torch.optim.Optimizer
) -> int:
    if checkpoint is None or not checkpoint.exists():
        return 0
    state = torch.load(checkpoint, weights_only=True)
    if state["job"] != job:
        return 0
    network.load_state_dict(state["network"])
    optimizer.load_state_dict(state["optimizer"])
    return int(state["done"])

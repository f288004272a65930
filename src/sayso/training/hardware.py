"""Where a network's arithmetic is done, and in what precision."""

import copy
from typing import TypeVar

import torch
from torch import nn

Network = TypeVar("Network", bound=nn.Module)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_twin(network: Network) -> Network:
    """A copy on the best device, in bfloat16 where that is fast. On a CPU, autocast is slower."""
    device = best_device()
    twin = copy.deepcopy(network).to(device)
    if device.type == "cpu":
        # Without the instructions for it, bfloat16 is some twenty times slower than float32.
        return twin.bfloat16() if torch.cpu.get_capabilities().get("avx512_bf16") else twin
    if torch.cuda.is_bf16_supported(including_emulation=False):
        twin.bfloat16()
    for module in twin.modules():
        if isinstance(module, nn.LSTM):
            # float32 is sure of cuDNN's kernel. Moving the weights also packs them for it.
            module.float()
    return twin

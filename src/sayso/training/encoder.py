"""The encoder: token embeddings under a stack of transformer and recurrent layers."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

TRANSFORMER = "T"


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """A network's shape. The screen reads layer `screen_after`.

    `layers` has a letter a layer: T for a transformer and R for a recurrent one.
    """

    vocabulary: int
    width: int
    layers: str
    heads: int
    feedforward: int
    positions: int
    screen_after: int
    norm_epsilon: float = 1e-5


class TransformerLayer(nn.Module):
    """BERT's layer, so that pretrained weights load into it."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.heads = shape.heads
        self.query_key_value = nn.Linear(shape.width, 3 * shape.width)
        self.attention_output = nn.Linear(shape.width, shape.width)
        self.attention_norm = nn.LayerNorm(shape.width, shape.norm_epsilon)
        self.expand = nn.Linear(shape.width, shape.feedforward)
        self.contract = nn.Linear(shape.feedforward, shape.width)
        self.norm = nn.LayerNorm(shape.width, shape.norm_epsilon)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        rows, length, width = states.shape
        projected = self.query_key_value(states).view(rows, length, 3, self.heads, -1)
        query, key, value = projected.permute(2, 0, 3, 1, 4)
        # At sentence length, this trains faster on a CPU than the fused attention kernel.
        scores = query @ key.transpose(-1, -2) * query.shape[-1] ** -0.5
        scores = scores.masked_fill(~present[:, None, None, :], -1e4)
        attended = (scores.softmax(-1) @ value).transpose(1, 2).reshape(rows, length, width)
        states = self.attention_norm(states + self.attention_output(attended))
        return self.norm(states + self.contract(functional.gelu(self.expand(states))))


class RecurrentLayer(nn.Module):
    """A residual bidirectional LSTM."""

    def __init__(self, width: int, norm_epsilon: float = 1e-5) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)
        self.norm = nn.LayerNorm(width, norm_epsilon)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        # Batches hold sentences of nearly one length, so zeroed padding stands in for packing.
        read, _ = self.lstm((states * present[..., None]).to(next(self.lstm.parameters())))
        return self.norm(states + 2 * read.to(states))


class Encoder(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.screen_after = shape.screen_after
        self.tokens = nn.Embedding(shape.vocabulary, shape.width)
        self.positions = nn.Parameter(torch.zeros(shape.positions, shape.width))
        self.norm = nn.LayerNorm(shape.width, shape.norm_epsilon)
        self.layers = nn.ModuleList(
            TransformerLayer(shape)
            if letter == TRANSFORMER
            else RecurrentLayer(shape.width, shape.norm_epsilon)
            for letter in shape.layers
        )

    def forward(self, ids: Tensor, present: Tensor, dropout: float = 0.0) -> tuple[Tensor, Tensor]:
        """The states that the screen reads and the last states, each [rows, length, width]."""
        states = early = self.norm(self.tokens(ids) + self.positions[: ids.shape[1]])
        for depth, layer in enumerate(self.layers, 1):
            if dropout:
                # One mask a sentence costs far less to draw than one a token.
                states = functional.dropout1d(states.transpose(1, 2), dropout).transpose(1, 2)
            states = layer(states, present)
            if depth == self.screen_after:
                early = states
        return early, states

"""The encoder-decoder of Gallego and Corchuelo (2020)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from sayso.methods.conditions.sequences import TAGS
from sayso.methods.conditions.variants import Variant

UNITS = 100
"""Of each layer in each direction, and of a word's embedding: the paper's t."""

DECODER_LAYERS = 4
DROPOUT = 0.2
PADDING = -1


class Recurrent(nn.Module):
    """A GRU or a BiGRU layer that never reads padding before a word.

    The backward direction reads each row mirrored within its own length. That equals PyTorch's
    packed sequences, whose gradient on a CPU costs the square of the length.
    """

    def __init__(self, inputs: int, kind: str) -> None:
        super().__init__()
        self.onward = nn.GRU(inputs, UNITS, batch_first=True)
        self.backward = nn.GRU(inputs, UNITS, batch_first=True) if kind == "bigru" else None
        self.outputs = UNITS if self.backward is None else 2 * UNITS

    def forward(self, values: Tensor, lengths: Tensor) -> Tensor:
        """From (rows, steps, inputs) to (rows, steps, outputs), the onward direction first."""
        onward, _ = self.onward(values)
        if self.backward is None:
            return onward
        backward, _ = self.backward(mirrored(values, lengths))
        return torch.cat([onward, mirrored(backward, lengths)], dim=2)


class EncoderDecoder(nn.Module):
    def __init__(self, variant: Variant, words: int) -> None:
        super().__init__()
        self.variant = variant
        self.embedder = nn.Embedding(words, UNITS)
        self.encoder = Recurrent(UNITS, variant.encoder)
        layers = [Recurrent(self.encoder.outputs, variant.decoder)]
        layers += [Recurrent(layers[0].outputs, variant.decoder) for _ in range(DECODER_LAYERS - 1)]
        self.decoder = nn.ModuleList(layers)
        self.perceptron = nn.Linear(layers[0].outputs, len(TAGS))

    def initialise(self, vectors: Tensor) -> None:
        """Start from these embeddings, and otherwise as Keras does, which the authors used."""
        with torch.no_grad():
            for name, weights in self.named_parameters():
                if name.startswith("embedder"):
                    weights.copy_(vectors)
                elif "bias" in name:
                    weights.zero_()
                elif "weight_hh" in name:
                    nn.init.orthogonal_(weights)
                else:
                    nn.init.xavier_uniform_(weights)

    def forward(self, ids: Tensor) -> Tensor:
        """From (rows, steps) of words to (rows, steps, 3) of log-chances, both in text order."""
        lengths = (ids != PADDING).sum(1)
        values = self._dropped(self.context(ids, lengths)[:, None]).expand(-1, ids.shape[1], -1)
        for layer in self.decoder:
            values = self._dropped(layer(values, lengths))
        logits = self.perceptron(values)
        # Three sigmoids are scaled to sum to one, as Keras's cross-entropy does. Unscaled, the
        # loss would be least with every output at 1.
        is_sigmoid = self.variant.activation == "sigmoid"
        return functional.log_softmax(functional.logsigmoid(logits) if is_sigmoid else logits, 2)

    def context(self, ids: Tensor, lengths: Tensor) -> Tensor:
        """The paper's C: each direction's last state, after reading the reversed sentence."""
        embedded = self._dropped(self.embedder(mirrored(ids, lengths).clamp(min=0)))
        states = self.encoder(embedded, lengths)
        rows = torch.arange(len(ids), device=ids.device)
        return torch.cat([states[rows, lengths - 1, :UNITS], states[:, 0, UNITS:]], dim=1)

    def _dropped(self, values: Tensor) -> Tensor:
        """Dropout as in Keras's recurrent layers: the same units at each step of a sentence."""
        return values * functional.dropout(torch.ones_like(values[:, :1]), DROPOUT, self.training)


def mirrored(values: Tensor, lengths: Tensor) -> Tensor:
    """Each row's first `length` steps in reverse, with its padding left at the end."""
    rows, steps = (torch.arange(size, device=values.device) for size in values.shape[:2])
    places = torch.where(steps < lengths[:, None], lengths[:, None] - 1 - steps, steps)
    flat = (places + rows[:, None] * len(steps)).flatten()
    return values.flatten(0, 1).index_select(0, flat).view(values.shape)


def padded(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[PADDING] * (width - len(row))] for row in rows], device=device)

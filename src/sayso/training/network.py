"""The tagger's network: an encoder, a screen, a span head and a head for a span's details."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from sayso.records import KINDS, TYPES
from sayso.training.encoder import Architecture, Encoder, RecurrentLayer

POINTER_WIDTH = 32
DETAIL_WIDTH = 96
LONGEST_DISTANCE = 48
DETAIL_REACH = 8
POINTERS = ("cue start", "cue end", "claim start", "claim end")
EXCLUDED = -1e4


@dataclass(frozen=True)
class SpanLogits:
    screen: Tensor  # [rows]: the sentence holds anything at all
    start: Tensor  # [rows, kinds, length]: a span starts here
    inside: Tensor  # [rows, kinds, length]: only there to help learning
    end: Tensor  # [rows, kinds, start, end]: where the span from this start ends
    states: Tensor  # [rows, length, DETAIL_WIDTH]: what the detail head reads


class SpanHead(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, min(width, 256))
        self.marks = nn.Linear(min(width, 256), 2 * len(KINDS))
        self.pointers = nn.Linear(min(width, 256), 2 * len(KINDS) * POINTER_WIDTH)
        self.distance = nn.Parameter(torch.zeros(len(KINDS), LONGEST_DISTANCE + 1))
        nn.init.constant_(self.marks.bias, -4.0)

    def forward(self, states: Tensor, present: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        rows, length, _ = states.shape
        hidden = functional.gelu(self.hidden(states))
        start, inside = self.marks(hidden).float().transpose(1, 2).chunk(2, dim=1)
        pointers = self.pointers(hidden).view(rows, length, 2, len(KINDS), POINTER_WIDTH)
        query, key = pointers.float().permute(2, 0, 3, 1, 4)
        steps = torch.arange(length, device=states.device)
        distance = steps[None, :] - steps[:, None]
        end = query @ key.transpose(-1, -2) * POINTER_WIDTH**-0.5
        end = end + self.distance.float()[:, distance.clamp(0, LONGEST_DISTANCE)]
        allowed = (distance >= 0) & present[:, None, None, :]
        return start, inside, end.masked_fill(~allowed, EXCLUDED)


class DetailHead(nn.Module):
    """Rereads a sentence with one span marked, for that span's type, cue and claim."""

    def __init__(self) -> None:
        super().__init__()
        self.kind = nn.Embedding(len(KINDS), DETAIL_WIDTH)
        self.from_first = nn.Embedding(2 * DETAIL_REACH + 1, DETAIL_WIDTH)
        self.from_last = nn.Embedding(2 * DETAIL_REACH + 1, DETAIL_WIDTH)
        self.reader = RecurrentLayer(DETAIL_WIDTH)
        self.hidden = nn.Linear(DETAIL_WIDTH, DETAIL_WIDTH)
        self.output = nn.Linear(DETAIL_WIDTH, len(POINTERS) + len(TYPES))
        for marker in (self.kind, self.from_first, self.from_last):
            nn.init.normal_(marker.weight, std=0.3)

    def forward(self, states: Tensor, present: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
        """Type logits [spans, types] and pointer logits [spans, pointers, length].

        `spans` is [spans, 3]: kind, first token, last token. A pointer at token 0 means "none".
        """
        kind, first, last = spans.unbind(1)
        steps = torch.arange(states.shape[1], device=states.device)

        def offsets(anchor: Tensor) -> Tensor:
            return (steps - anchor[:, None]).clamp(-DETAIL_REACH, DETAIL_REACH) + DETAIL_REACH

        marked = states + self.kind(kind)[:, None]
        marked = marked + self.from_first(offsets(first)) + self.from_last(offsets(last))
        read = functional.gelu(self.hidden(self.reader(marked, present)))
        logits = self.output(read).float().masked_fill(~present[..., None], EXCLUDED)
        pointers, types = logits.split([len(POINTERS), len(TYPES)], dim=-1)
        return types.amax(1), pointers.transpose(1, 2)


class Network(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.shape = shape
        self.encoder = Encoder(shape)
        self.screen = nn.Linear(shape.width, 1)
        self.spans = SpanHead(shape.width)
        self.narrow = nn.Linear(shape.width, DETAIL_WIDTH)
        self.details = DetailHead()

    def forward(self, ids: Tensor, present: Tensor, dropout: float = 0.0) -> SpanLogits:
        early, states = self.encoder(ids, present, dropout)
        screen = self.screen(early)[..., 0].float().masked_fill(~present, EXCLUDED).amax(1)
        start, inside, end = self.spans(states, present)
        return SpanLogits(screen, start, inside, end, self.narrow(states))

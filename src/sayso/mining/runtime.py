"""Running a tagger's two graphs on sentences of one length."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import onnxruntime

from sayso.mining.decoding import Candidate, choose_extents, choose_spans, choose_types
from sayso.mining.model import Model

_LEAST_START = 0.01
_LEAST_CANDIDATE = 0.004

PieceExtent = tuple[int, int]


class Described(NamedTuple):
    """A chosen span, with its kind and type as indices and its support as `span.chance`."""

    kind: int
    span: Candidate
    type: int
    cue: PieceExtent | None
    claim: PieceExtent | None


class Reading(NamedTuple):
    """What a network saw in one window: every likely span by kind, and the chosen ones."""

    candidates: dict[int, list[Candidate]]
    chosen: list[Described]


class Runtime:
    """Each call uses one core and releases the GIL, so threads may share a runtime."""

    def __init__(self, model: Model) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # Nearly every batch has a new shape, and a remembered plan for each would pile up.
        options.enable_mem_pattern = False
        self._spans, self._details = (
            onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
            for graph in (model.spans_graph, model.details_graph)
        )
        self._screen = np.array(model.scoring.screen, dtype=np.float32)

    def read(self, ids: list[list[int]], least_supports: Sequence[float]) -> dict[int, Reading]:
        """Readings by row, for the rows that have any likely span. Supports are by kind."""
        outputs = self._spans.run(None, {"ids": np.array(ids), "screen": self._screen})
        rows, starts, ends, states = (output[1:] for output in outputs)
        # No span begins or ends on the markers around the sentence.
        kept, kinds, firsts = np.nonzero(starts[:, :, 1:-1] >= _LEAST_START)
        if not len(kept):
            return {}
        firsts += 1
        logits = ends[kept, kinds, firsts, :-1]
        chances = np.exp(logits - logits.max(1, keepdims=True))
        chances *= (starts[kept, kinds, firsts] / chances.sum(1))[:, None]
        which, lasts = np.nonzero(chances >= _LEAST_CANDIDATE)
        readings: dict[int, Reading] = defaultdict(lambda: Reading(defaultdict(list), []))
        columns = kept[which], kinds[which], firsts[which], lasts, chances[which, lasts]
        for row, kind, *candidate in zip(*(column.tolist() for column in columns), strict=True):
            readings[row].candidates[kind].append(Candidate(*candidate))
        chosen = [
            (row, kind, span)
            for row, reading in readings.items()
            for kind, candidates in reading.candidates.items()
            for span in choose_spans(candidates, least_supports[kind])
        ]
        if chosen:
            spans = np.array([(kind, span.first, span.last) for _, kind, span in chosen])
            inputs = {"states": states[[row for row, _, _ in chosen]], "spans": spans}
            types, pointers = self._details.run(None, inputs)
            details = zip(
                choose_types(types, spans[:, 0]),
                choose_extents(*pointers[:2]),
                choose_extents(*pointers[2:]),
                strict=True,
            )
            for (row, kind, span), detail in zip(chosen, details, strict=True):
                readings[row].chosen.append(Described(kind, span, *detail))
        return {int(rows[row]): reading for row, reading in readings.items()}

"""Between a trainable network and the ONNX graphs of a model folder.

The graphs take sentences of exactly one length, so they need no padding and no masks.
"""

from dataclasses import asdict

import numpy as np
import torch
from onnx import TensorProto
from tokenizers import Tokenizer

from sayso.mining.model import Model, Scoring
from sayso.records import KINDS, TYPES
from sayso.training import network as heads
from sayso.training.encoder import TRANSFORMER, Architecture
from sayso.training.graph import Graph, stored_weights

_FLOAT, _INTEGER = TensorProto.FLOAT, TensorProto.INT64


def to_model(network: heads.Network, tokenizer: Tokenizer, scoring: Scoring) -> Model:
    weights = {name: value.detach().numpy() for name, value in network.state_dict().items()}
    return Model(
        spans_graph=_spans_graph(Graph(weights), network.shape),
        details_graph=_details_graph(Graph(weights)),
        tokenizer=tokenizer,
        architecture=asdict(network.shape),
        scoring=scoring,
    )


def to_network(model: Model) -> heads.Network:
    network = heads.Network(Architecture(**model.architecture))
    weights = stored_weights(model.spans_graph) | stored_weights(model.details_graph)
    network.load_state_dict({name: torch.from_numpy(value) for name, value in weights.items()})
    return network


def _spans_graph(graph: Graph, shape: Architecture) -> bytes:
    steps = _steps(graph, "ids")
    positions = graph.op("Gather", graph.weight("encoder.positions"), steps)
    embedded = graph.op("Add", graph.lookup("encoder.tokens.weight", "ids"), positions)
    states = graph.op(
        "LayerNormalization", embedded, *_norm(graph, "encoder.norm"), epsilon=shape.norm_epsilon
    )
    for index, letter in enumerate(shape.layers):
        name = f"encoder.layers.{index}"
        if letter == TRANSFORMER:
            states = _transformer(graph, name, states, shape)
        else:
            states = _recurrent(graph, name, states, shape.norm_epsilon)
        if index + 1 == shape.screen_after:
            rows = _screen(graph, states)
            states = graph.op("Gather", states, rows)
    starts, ends = _span_head(graph, states, steps)
    return graph.finish(
        {"ids": (_INTEGER, ["rows", "length"]), "screen": (_FLOAT, [])},
        [
            (rows, _INTEGER),
            (starts, _FLOAT),
            (ends, _FLOAT),
            (graph.linear("narrow", states), _FLOAT),
        ],
    )


def _screen(graph: Graph, states: str) -> str:
    """The rows that pass the screen, after row 0, which is there so that none is ever empty."""
    logits = graph.op(
        "ReduceMax", graph.linear("screen", states), graph.constant([1, 2]), keepdims=0
    )
    passed = graph.op("GreaterOrEqual", graph.op("Sigmoid", logits), "screen")
    rows = graph.op("Reshape", graph.op("NonZero", passed), graph.constant([-1]))
    return graph.op("Concat", graph.constant([0]), rows, axis=0)


def _transformer(graph: Graph, name: str, states: str, shape: Architecture) -> str:
    projected = graph.linear(f"{name}.query_key_value", states)
    query_key_value = graph.ops("Split", 3, projected, axis=2, num_outputs=3)
    attended = graph.op("MultiHeadAttention", *query_key_value, num_heads=shape.heads)
    output = graph.linear(f"{name}.attention_output", attended)
    states = _add_and_norm(graph, f"{name}.attention_norm", states, output, shape.norm_epsilon)
    expanded = graph.op("FastGelu", graph.linear(f"{name}.expand", states))
    output = graph.linear(f"{name}.contract", expanded)
    return _add_and_norm(graph, f"{name}.norm", states, output, shape.norm_epsilon)


def _recurrent(graph: Graph, name: str, states: str, epsilon: float = 1e-5) -> str:
    hidden = graph.weights[f"{name}.lstm.weight_hh_l0"].shape[1]
    # PyTorch orders the gates as input, forget, cell, output; ONNX as input, output, forget, cell.
    gates = graph.constant(np.arange(4 * hidden).reshape(4, -1)[[0, 3, 1, 2]].ravel())

    def both_ways(part: str) -> str:
        ways = [graph.weight(f"{name}.lstm.{part}_l0{way}") for way in ("", "_reverse")]
        stacked = [graph.op("Unsqueeze", way, graph.constant([0])) for way in ways]
        return graph.op("Gather", graph.op("Concat", *stacked, axis=0), gates, axis=1)

    read = graph.op(
        "LSTM",
        graph.op("Transpose", states, perm=[1, 0, 2]),
        both_ways("weight_ih"),
        both_ways("weight_hh"),
        graph.op("Concat", both_ways("bias_ih"), both_ways("bias_hh"), axis=1),
        direction="bidirectional",
        hidden_size=hidden,
    )
    read = graph.op("Transpose", read, perm=[2, 0, 1, 3])
    read = graph.op("Reshape", read, graph.constant([0, 0, 2 * hidden]))
    return _add_and_norm(graph, f"{name}.norm", states, graph.op("Add", read, read), epsilon)


def _span_head(graph: Graph, states: str, steps: str) -> tuple[str, str]:
    hidden = graph.op("FastGelu", graph.linear("spans.hidden", states))
    marks = graph.op("Transpose", graph.linear("spans.marks", hidden), perm=[0, 2, 1])
    starts = graph.op("Sigmoid", graph.ops("Split", 2, marks, axis=1, num_outputs=2)[0])
    layout = graph.constant([0, 0, 2 * len(KINDS), heads.POINTER_WIDTH])
    pointers = graph.op("Reshape", graph.linear("spans.pointers", hidden), layout)
    query, key = graph.ops("Split", 2, pointers, axis=2, num_outputs=2)
    ends = graph.op(
        "MatMul",
        graph.op("Transpose", query, perm=[0, 2, 1, 3]),
        graph.op("Transpose", key, perm=[0, 2, 3, 1]),
    )
    ends = graph.op("Mul", ends, graph.constant(heads.POINTER_WIDTH**-0.5, np.float32))
    distance = graph.op("Sub", steps, graph.op("Unsqueeze", steps, graph.constant([1])))
    clipped = graph.op("Clip", distance, graph.constant(0), graph.constant(heads.LONGEST_DISTANCE))
    bias = graph.op(
        "Where",
        graph.op("Less", distance, graph.constant(0)),
        graph.constant(heads.EXCLUDED, np.float32),
        graph.op("Gather", graph.weight("spans.distance"), clipped, axis=1),
    )
    return starts, graph.op("Add", ends, bias)


def _details_graph(graph: Graph) -> bytes:
    steps, reach = _steps(graph, "states"), heads.DETAIL_REACH
    kind, first, last = graph.ops("Split", 3, "spans", axis=1, num_outputs=3)
    marked = graph.op(
        "Add", "states", graph.op("Gather", graph.weight("details.kind.weight"), kind)
    )
    for name, anchor in (("from_first", first), ("from_last", last)):
        offsets = graph.op("Add", graph.op("Sub", steps, anchor), graph.constant(reach))
        offsets = graph.op("Clip", offsets, graph.constant(0), graph.constant(2 * reach))
        marker = graph.op("Gather", graph.weight(f"details.{name}.weight"), offsets)
        marked = graph.op("Add", marked, marker)
    read = _recurrent(graph, "details.reader", marked)
    logits = graph.linear(
        "details.output", graph.op("FastGelu", graph.linear("details.hidden", read))
    )
    sizes = graph.constant([len(heads.POINTERS), len(TYPES)])
    pointers, types = graph.ops("Split", 2, logits, sizes, axis=2)
    return graph.finish(
        {
            "states": (_FLOAT, ["spans", "length", heads.DETAIL_WIDTH]),
            "spans": (_INTEGER, ["spans", 3]),
        },
        [
            (graph.op("ReduceMax", types, graph.constant([1]), keepdims=0), _FLOAT),
            (graph.op("Transpose", pointers, perm=[2, 0, 1]), _FLOAT),
        ],
    )


def _steps(graph: Graph, source: str) -> str:
    length = graph.op("Gather", graph.op("Shape", source), graph.constant(1))
    return graph.op("Range", graph.constant(0), length, graph.constant(1))


def _norm(graph: Graph, name: str) -> tuple[str, str]:
    return graph.weight(f"{name}.weight"), graph.weight(f"{name}.bias")


def _add_and_norm(graph: Graph, name: str, states: str, update: str, epsilon: float) -> str:
    # ONNX Runtime's fused SkipLayerNormalization is several times slower than these two.
    added = graph.op("Add", states, update)
    return graph.op("LayerNormalization", added, *_norm(graph, name), epsilon=epsilon)

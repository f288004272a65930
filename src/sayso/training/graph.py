"""A small builder of ONNX graphs whose large weights are stored as 8-bit integers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Weights = Mapping[str, NDArray[np.float32]]
Port = tuple[int, Sequence[int | str]]

_CONTRIBUTED = {"MatMulIntegerToFloat", "MultiHeadAttention", "FastGelu"}
_SMALLEST_QUANTIZED = 40_000
_TABLE_LEVELS = 127
# Without VNNI, a processor adds pairs of products in 16 bits, which larger weights would overflow.
_MATRIX_LEVELS = 63
_SCALE_SUFFIX = ":scale"


class Graph:
    """Nodes are added by calling `op`, which returns the name of the node's output."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._stored: dict[str, NDArray[Any]] = {}

    def op(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self.ops(operator, 1, *inputs, **attributes)[0]

    def ops(self, operator: str, count: int, *inputs: str, **attributes: Any) -> list[str]:
        outputs = [f"{operator}{len(self._nodes)}.{index}" for index in range(count)]
        domain = "com.microsoft" if operator in _CONTRIBUTED else None
        self._nodes.append(helper.make_node(operator, inputs, outputs, domain=domain, **attributes))
        return outputs

    def constant(self, value: Any, dtype: type = np.int64) -> str:
        return self._store(f"constant{len(self._stored)}", np.asarray(value, dtype=dtype))

    def weight(self, name: str) -> str:
        """A weight in full precision for the arithmetic, stored in half."""
        stored = self._store(name, self.weights[name].astype(np.float16))
        return self.op("Cast", stored, to=TensorProto.FLOAT)

    def lookup(self, name: str, ids: str) -> str:
        """Rows of a large table."""
        levels, scales = _quantize(self.weights[name], _TABLE_LEVELS)
        rows = self.op("Gather", self._store(name, levels), ids)
        scale = self.op("Gather", self._store(name + _SCALE_SUFFIX, scales), ids)
        return self.op("Mul", self.op("Cast", rows, to=TensorProto.FLOAT), scale)

    def linear(self, name: str, source: str) -> str:
        matrix, bias = f"{name}.weight", self.weight(f"{name}.bias")
        if self.weights[matrix].size < _SMALLEST_QUANTIZED:
            product = self.op("MatMul", source, self.op("Transpose", self.weight(matrix)))
            return self.op("Add", product, bias)
        # Each token gets its own scale. The usual dynamic quantisation scales by the whole
        # batch, so that an answer would depend on its neighbours.
        peak = self.op("ReduceMax", self.op("Abs", source), self.constant([-1]))
        peak = self.op("Max", peak, self.constant(1e-6, np.float32))
        step, zero = self.constant(1 / 127, np.float32), self.constant(128, np.uint8)
        levels, scales = _quantize(self.weights[matrix], _MATRIX_LEVELS)
        product = self.op(
            "MatMulIntegerToFloat",
            self.op("QuantizeLinear", self.op("Div", source, peak), step, zero),
            self._store(matrix, levels.T),
            step,
            self._store(matrix + _SCALE_SUFFIX, scales[:, 0]),
            zero,
        )
        return self.op("Add", self.op("Mul", product, peak), bias)

    def finish(self, inputs: Mapping[str, Port], outputs: Sequence[tuple[str, int]]) -> bytes:
        graph = helper.make_graph(
            self._nodes,
            "sayso",
            [helper.make_tensor_value_info(name, *port) for name, port in inputs.items()],
            [helper.make_tensor_value_info(name, kind, None) for name, kind in outputs],
            [numpy_helper.from_array(value, name) for name, value in self._stored.items()],
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        return bytes(model.SerializeToString())

    def _store(self, name: str, value: NDArray[Any]) -> str:
        self._stored[name] = value
        return name


def stored_weights(model: bytes) -> dict[str, NDArray[np.float32]]:
    """The weights that a `Graph` stored, back in floating point and in their own shapes."""
    stored = {
        tensor.name: numpy_helper.to_array(tensor)
        for tensor in onnx.load_from_string(model).graph.initializer
    }
    weights = {}
    for name, value in stored.items():
        if value.dtype == np.float16:
            weights[name] = value.astype(np.float32)
        elif (scales := stored.get(name + _SCALE_SUFFIX)) is not None:
            # A matrix is stored transposed, with a scale a column; a table has a scale a row.
            weights[name] = (value * scales).T.copy() if scales.ndim == 1 else value * scales
    return weights


def _quantize(
    values: NDArray[np.float32], levels: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(values).max(-1, keepdims=True), 1e-12) / levels
    return np.rint(values / scales).astype(np.int8), scales.astype(np.float32)

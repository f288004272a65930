"""A small builder of ONNX graphs whose large weights are stored as 8-bit integers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Weights = Mapping[str, NDArray[np.float32]]
Port = tuple[int, Sequence[int | str]]

_CONTRIBUTED = {"MatMulNBits", "MultiHeadAttention", "SkipLayerNormalization", "FastGelu"}
_BLOCK = 128
_ZERO_POINT = 128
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
        levels, scales = _quantize(self.weights[name])
        rows = self.op("Gather", self._store(name, levels.astype(np.int8)), ids)
        scale = self.op("Gather", self._store(name + _SCALE_SUFFIX, scales), ids)
        return self.op("Mul", self.op("Cast", rows, to=TensorProto.FLOAT), scale)

    def linear(self, name: str, source: str) -> str:
        matrix, bias = f"{name}.weight", self.weight(f"{name}.bias")
        outputs, inputs = self.weights[matrix].shape
        if inputs % _BLOCK or outputs < _BLOCK // 2:
            product = self.op("MatMul", source, self.op("Transpose", self.weight(matrix)))
            return self.op("Add", product, bias)
        # This operator scales each block of each input row on its own. The usual dynamic
        # quantisation scales by the whole batch, so that an answer would depend on its neighbours.
        levels, scales = _quantize(self.weights[matrix].reshape(outputs, -1, _BLOCK))
        return self.op(
            "MatMulNBits",
            source,
            self._store(matrix, (levels + _ZERO_POINT).astype(np.uint8)),
            self._store(matrix + _SCALE_SUFFIX, scales[..., 0]),
            "",
            "",
            bias,
            K=inputs,
            N=outputs,
            bits=8,
            block_size=_BLOCK,
            accuracy_level=4,
        )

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
            levels = value.astype(np.float32) - (_ZERO_POINT if value.dtype == np.uint8 else 0)
            scaled = levels * scales.reshape(*levels.shape[:-1], 1)
            weights[name] = scaled.reshape(len(levels), -1)
    return weights


def _quantize(values: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    scales = np.maximum(np.abs(values).max(-1, keepdims=True), 1e-12) / 127
    return np.rint(values / scales), scales.astype(np.float32)

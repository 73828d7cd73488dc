"""A decoder as an OpenVINO graph.

OpenVINO finds its fast kernels by pattern: paged attention, rotation, normalisation, and products
with 8-bit weights. So each part is spelt the way its own exporters spell it.
"""

from typing import NamedTuple

import numpy as np
import openvino as ov
import openvino.opset13 as ops
from numpy.typing import NDArray
from openvino.op import Constant
from openvino.op.util import Variable, VariableInfo

from termwise.engines.models.architecture import Shape, UnsupportedError
from termwise.engines.models.weights import Floats, frequencies

# Weights that share one scale. GGUF's 32 keep the CPU's integer units waiting for the scaling.
GROUP_SIZE = 128
ZERO = 128
MODEL_FILE = "openvino_model.xml"


class Rounded(NamedTuple):
    """A matrix, by row and group. A weight is (step - ZERO) * scale."""

    steps: NDArray[np.uint8]
    scales: NDArray[np.float16]


def build(shape: Shape, tensors: dict[str, Rounded | Floats]) -> ov.Model:
    """`tensors` have GGUF's names, and must outlive the model."""
    return _Decoder(shape, tensors).model()


def _floats(values: object, rank: int) -> ov.Node:
    return ops.constant(np.asarray(values, np.float32).reshape(*[1] * (rank - 1), -1))


def _integers(*values: int) -> ov.Node:
    return ops.constant(np.array(values, np.int64))


def _input(name: str, rank: int, kind: type) -> ov.Node:
    node = ops.parameter([-1] * rank, kind, name=name)
    node.output(0).set_names({name})
    return node


class _Decoder:
    def __init__(self, shape: Shape, tensors: dict[str, Rounded | Floats]) -> None:
        self._shape, self._tensors, self._unused = shape, tensors, set(tensors)
        self._tokens, self._mask, self._positions = (
            _input(name, 2, np.int64) for name in ("input_ids", "attention_mask", "position_ids")
        )
        self._beams = _input("beam_idx", 1, np.int32)
        self._batch = ops.gather(ops.shape_of(self._tokens), _integers(0), 0)
        self._cos, self._sin = self._angles()
        self._states: list[ov.Node] = []

    def model(self) -> ov.Model:
        hidden = ops.gather(self._matrix("token_embd"), ops.convert(self._tokens, "i32"), 0)
        if self._shape.embedding_factor != 1:
            hidden = ops.multiply(hidden, _floats(self._shape.embedding_factor, 3))
        for layer in range(self._shape.layers):
            hidden = ops.add(hidden, self._attention(hidden, layer))
            hidden = ops.add(hidden, self._feed_forward(hidden, layer))
        head = "output" if "output.weight" in self._tensors else "token_embd"
        logits = self._linear(self._normalised(hidden, "output_norm"), head)
        logits.output(0).set_names({"logits"})
        if self._unused:
            raise UnsupportedError(f"its tensor {min(self._unused)} is not supported")
        inputs = [self._tokens, self._mask, self._positions, self._beams]
        model = ov.Model([ops.result(logits)], self._states, inputs)
        # Keeps a GPU's 16-bit sums from overflowing.
        model.set_rt_info("8.0", ["runtime_options", "ACTIVATIONS_SCALE_FACTOR"])
        return model

    def _tensor(self, name: str) -> Rounded | Floats:
        if name not in self._tensors:
            raise UnsupportedError(f"it lacks the tensor {name}")
        self._unused.discard(name)
        return self._tensors[name]

    def _matrix(self, name: str) -> ov.Node:
        steps, scales = self._tensor(f"{name}.weight")
        centred = ops.subtract(
            ops.convert(Constant(steps, shared_memory=True), "f16"),
            ops.convert(ops.constant(np.full(scales.shape, ZERO, np.uint8)), "f16"),
        )
        scaled = ops.multiply(centred, ops.constant(scales))
        return ops.convert(ops.reshape(scaled, _integers(len(steps), steps[0].size), False), "f32")

    def _linear(self, values: ov.Node, name: str) -> ov.Node:
        product = ops.matmul(values, self._matrix(name), False, True)
        if f"{name}.bias" in self._tensors:
            return ops.add(product, _floats(self._tensor(f"{name}.bias"), 3))
        return product

    def _normalised(self, values: ov.Node, name: str, rank: int = 3) -> ov.Node:
        mean = ops.reduce_mean(ops.power(values, _floats(2, rank)), _integers(-1), True)
        root = ops.sqrt(ops.add(mean, _floats(self._shape.norm_epsilon, rank)))
        scaled = ops.multiply(ops.divide(_floats(1, rank), root), values)
        return ops.multiply(scaled, _floats(self._tensor(f"{name}.weight"), rank))

    def _feed_forward(self, hidden: ov.Node, layer: int) -> ov.Node:
        hidden = self._normalised(hidden, f"blk.{layer}.ffn_norm")
        gate = ops.swish(self._linear(hidden, f"blk.{layer}.ffn_gate"))
        inner = ops.multiply(gate, self._linear(hidden, f"blk.{layer}.ffn_up"))
        return self._linear(inner, f"blk.{layer}.ffn_down")

    def _attention(self, hidden: ov.Node, layer: int) -> ov.Node:
        hidden = self._normalised(hidden, f"blk.{layer}.attn_norm")
        queries = self._heads(hidden, layer, "q", self._shape.heads)
        keys, values = (
            self._with_past(self._heads(hidden, layer, part, self._shape.key_heads), layer, part)
            for part in "kv"
        )
        # Paged attention takes this node's place, and masks by itself.
        mask = ops.convert(ops.unsqueeze(self._mask, _integers(1, 2)), "f32")
        attended = ops.scaled_dot_product_attention(queries, keys, values, mask)
        by_token = ops.transpose(attended, _integers(0, 2, 1, 3))
        joined = _integers(0, 0, self._shape.heads * self._shape.head_size)
        return self._linear(ops.reshape(by_token, joined, True), f"blk.{layer}.attn_output")

    def _heads(self, hidden: ov.Node, layer: int, part: str, count: int) -> ov.Node:
        """Queries, keys or values, as [batch, head, token, size]."""
        name, is_late = f"blk.{layer}.attn_{part}", self._shape.architecture.norms_after_rotation
        has_norm = f"{name}_norm.weight" in self._tensors
        apart = _integers(0, 0, count, self._shape.head_size)
        heads = ops.reshape(self._linear(hidden, name), apart, True)
        if has_norm and not is_late:
            heads = self._normalised(heads, f"{name}_norm", 4)
        heads = ops.transpose(heads, _integers(0, 2, 1, 3))
        if part != "v" and self._shape.rotates(layer):
            heads = self._rotated(heads)
        return self._normalised(heads, f"{name}_norm", 4) if has_norm and is_late else heads

    def _angles(self) -> tuple[ov.Node, ov.Node]:
        shape = self._shape
        speeds = frequencies(shape.rotation_base, shape.head_size) / (shape.rotation_slowdown or 1)
        column = ops.constant(speeds.astype(np.float32).reshape(1, -1, 1))
        each = ops.broadcast(column, self._sizes(1, 1), broadcast_spec="BIDIRECTIONAL")
        positions = ops.convert(ops.unsqueeze(self._positions, 1), "f32")
        half = ops.transpose(ops.matmul(each, positions, False, False), _integers(0, 2, 1))
        angles = ops.concat([half, half], -1)
        return ops.unsqueeze(ops.cos(angles), 1), ops.unsqueeze(ops.sin(angles), 1)

    def _rotated(self, heads: ov.Node) -> ov.Node:
        middle = self._shape.head_size // 2
        first, second = (
            ops.slice(heads, _integers(start), _integers(end), _integers(1), _integers(3))
            for start, end in ((0, middle), (middle, np.iinfo(np.int64).max))
        )
        turned = ops.concat([ops.multiply(second, _floats(-1, 4)), first], -1)
        return ops.add(ops.multiply(heads, self._cos), ops.multiply(turned, self._sin))

    def _sizes(self, *after_batch: int) -> ov.Node:
        return ops.concat([self._batch, *map(_integers, after_batch)], 0)

    def _with_past(self, new: ov.Node, layer: int, part: str) -> ov.Node:
        """After those of the earlier tokens, and repeated for each head of the queries."""
        heads, own, size = self._shape.heads, self._shape.key_heads, self._shape.head_size
        kind, about = {"k": "key", "v": "value"}[part], VariableInfo()
        about.variable_id = f"past_key_values.{layer}.{kind}present.{layer}.{kind}"
        about.data_shape, about.data_type = ov.PartialShape([-1, own, -1, size]), ov.Type.f32
        state = Variable(about)
        past = ops.read_value(ops.broadcast(np.float32(0), self._sizes(own, 0, size)), state)
        whole = ops.concat([ops.gather(past, self._beams, 0), new], 2)
        self._states.append(ops.assign(whole, state))
        if heads == own:
            return whole
        sizes = self._sizes(own, heads // own, 1, size)
        repeated = ops.broadcast(ops.unsqueeze(whole, 2), sizes, broadcast_spec="BIDIRECTIONAL")
        return ops.reshape(repeated, _integers(0, heads, -1, size), True)

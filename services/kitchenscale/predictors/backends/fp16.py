"""Rewrites an int8 or fp32 module as fp16, in memory. A GPU has no use for the CPU's int8 operators."""

import numpy as np
import onnx
from onnx import GraphProto, NodeProto, helper, numpy_helper
from onnxruntime.transformers.float16 import convert_float_to_float16


def to_fp16(module: bytes) -> bytes:
    model = onnx.load_from_string(module)
    dequantize(model.graph)
    del model.graph.value_info[:]
    # Shape inference does not know the fused operators. Only the output's type has to be kept.
    halved: onnx.ModelProto = convert_float_to_float16(model, keep_io_types=True, disable_shape_infer=True)
    _sort(halved.graph)
    return bytes(halved.SerializeToString())


def layers_to_fp16(module: bytes) -> bytes:
    """Halves only the encoder's layers. The line layout's sums on log amounts, around them, need fp32."""
    model = onnx.load_from_string(module)
    graph, nodes = model.graph, list(model.graph.node)
    entry = next(node.input[0] for node in nodes if node.op_type == "Attention")
    last = [node for node in nodes if node.op_type.endswith("LayerNormalization")][-1]
    halved, casts = {entry}, {}
    for node in nodes[: nodes.index(last) + 1]:
        if halved.isdisjoint(node.input):
            continue
        for at, name in enumerate(node.input):
            is_mask = node.op_type == "Attention" and at > 2
            if name and not is_mask and (name == entry or name not in halved):
                node.input[at] = f"{name}_fp16"
                casts[name] = helper.make_node("Cast", [name], [node.input[at]], to=onnx.TensorProto.FLOAT16)
        halved.update(filter(None, node.output))
    result, last.output[0] = last.output[0], f"{last.output[0]}_fp16"
    graph.node.extend([*casts.values(), helper.make_node("Cast", last.output[:1], [result], to=onnx.TensorProto.FLOAT)])
    del graph.value_info[:]
    _sort(graph)
    return bytes(model.SerializeToString())


def dequantize(graph: GraphProto) -> None:
    """Undo the three patterns that ONNX Runtime's dynamic quantizer writes."""
    stored = {tensor.name: tensor for tensor in graph.initializer}
    producer = {output: node for node in graph.node for output in node.output}
    consumer = {name: node for node in graph.node for name in node.input}

    def weight(quantized: str) -> str:
        name = quantized.removesuffix("_quantized")
        values, zero, scale = (
            numpy_helper.to_array(stored[f"{name}_{x}"]) for x in ("quantized", "zero_point", "scale")
        )
        graph.initializer.append(numpy_helper.from_array((values.astype(np.float32) - zero) * scale, name))
        return name

    def source(node: NodeProto) -> str:
        return str(producer[node.input[0]].input[0])

    for node in graph.node:
        if node.op_type == "MatMulInteger":  # DynamicQuantizeLinear, MatMulInteger, Cast, Mul
            scaled = consumer[consumer[node.output[0]].output[0]]
            scaled.CopyFrom(helper.make_node("MatMul", [source(node), weight(node.input[1])], list(scaled.output)))
        elif node.op_type == "QAttention":  # DynamicQuantizeLinear, QAttention
            node.op_type = "Attention"
            node.input[:] = [source(node), weight(node.input[1]), node.input[2], node.input[5]]
        elif node.op_type == "DequantizeLinear":  # Gather, DequantizeLinear
            table, ids = producer[node.input[0]].input
            node.CopyFrom(helper.make_node("Gather", [weight(table), ids], list(node.output)))
    _sort(graph)


def _sort(graph: GraphProto) -> None:
    """Keep what the output depends on, each node after those that it reads."""
    producer = {output: node for node in graph.node for output in node.output}
    ordered: dict[str, NodeProto] = {}
    used = set()
    pending = [(output.name, False) for output in graph.output]
    while pending:
        name, ready = pending.pop()
        used.add(name)
        if (node := producer.get(name)) is None or node.output[0] in ordered:
            continue
        if ready:
            ordered[node.output[0]] = node
        else:
            pending += [(name, True), *((each, False) for each in node.input if each)]
    tensors = [tensor for tensor in graph.initializer if tensor.name in used]
    del graph.node[:], graph.initializer[:]
    graph.node.extend(ordered.values())
    graph.initializer.extend(tensors)

"""Replays each shape's kernels as one CUDA graph, since launching them costs more than a small module's work."""

from typing import Any, NamedTuple

import onnxruntime
from onnxruntime import OrtValue

from kitchenscale.model.layouts.layout import Tensors


class _Graph(NamedTuple):
    """A replay reads and writes the addresses that were captured, so its buffers live as long as it does."""

    inputs: dict[str, OrtValue]
    output: OrtValue
    binding: Any
    options: Any


class GraphSession:
    """Runs as a session does. The first run of each shape captures its graph, and must come from the serving thread."""

    def __init__(self, session: Any, device: str = "cuda") -> None:
        self._session, self._device = session, device
        self.get_inputs = session.get_inputs
        self._graphs: dict[tuple[tuple[int, ...], ...], _Graph] = {}

    def run(self, _: None, inputs: Tensors) -> list[Any]:
        shapes = tuple(array.shape for array in inputs.values())
        if (graph := self._graphs.get(shapes)) is None:
            graph = self._graphs[shapes] = self._bind(inputs, number=len(self._graphs) + 1)
        for name, array in inputs.items():
            graph.inputs[name].update_inplace(array)
        graph.binding.synchronize_inputs()
        self._session.run_with_iobinding(graph.binding, graph.options)
        return [graph.output.numpy().copy()]  # on a CPU, `numpy` is a view of the buffer

    def _bind(self, inputs: Tensors, number: int) -> _Graph:
        (example,) = self._session.run(None, inputs, _options_for(-1))  # -1 runs with no graph; it shows the shape
        buffers = {name: OrtValue.ortvalue_from_numpy(array.copy(), self._device, 0) for name, array in inputs.items()}
        output = OrtValue.ortvalue_from_numpy(example, self._device, 0)
        binding = self._session.io_binding()
        for name, buffer in buffers.items():
            binding.bind_ortvalue_input(name, buffer)
        binding.bind_ortvalue_output(self._session.get_outputs()[0].name, output)
        return _Graph(buffers, output, binding, _options_for(number))


def _options_for(graph_id: int) -> Any:
    options = onnxruntime.RunOptions()
    options.add_run_config_entry("gpu_graph_id", str(graph_id))
    return options

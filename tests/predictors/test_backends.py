"""All of the GPU path that a CPU can run, and the rest where there is a GPU."""

import numpy as np
import onnx
import pytest
from tokenizers import Tokenizer

from kitchenscale import Engine
from kitchenscale.model.bundle import TASKS, TOKENIZER, Bundle, module_file
from kitchenscale.model.layouts import layout_of
from kitchenscale.model.queries import Query, QueryLine, Target
from kitchenscale.model.tokenizer import PieceTokenizer
from kitchenscale.predictors.backends.cuda import CudaBackend
from kitchenscale.predictors.backends.fp16 import to_fp16
from kitchenscale.predictors.backends.hardware import Hardware, has_gpu, usable_cpus
from kitchenscale.predictors.backends.loading import load_backend
from kitchenscale.predictors.backends.sessions import cpu_session
from support.samples import assorted

LAYOUT = layout_of(Bundle())


@pytest.fixture(scope="module")
def rows():
    composer = LAYOUT.open_composer(Bundle())
    lists = [[QueryLine(name) for name in recipe.ingredients] for recipe in assorted(12, given=0)]
    queries = [Query("Supper", (), 4, lines, [Target(n, "volume") for n in range(len(lines))]) for lines in lists]
    return [row for query in queries for row in composer.compose(query)]


def distance(ones, others):
    return np.abs(np.exp(np.concatenate(ones)) - np.exp(np.concatenate(others))).sum(1).mean() / 2


@pytest.mark.parametrize("task", TASKS)
def test_the_fp16_graph_agrees_with_int8_and_padding_changes_nothing(rows, task):
    graph = to_fp16(Bundle().read(module_file(task)))
    parsed = onnx.load_from_string(graph).graph
    assert "Attention" in {node.op_type for node in parsed.node}
    assert {tensor.data_type for tensor in parsed.initializer} <= {onnx.TensorProto.FLOAT16, onnx.TensorProto.INT64}
    padded = CudaBackend(task, LAYOUT, cpu_session(graph), buffers_on="cpu")
    together = padded.run(rows)
    assert distance(together, load_backend(Bundle(), task, Hardware("cpu")).run(rows)) < 0.04
    assert distance(together, [padded.run([row])[0] for row in rows]) < 0.002


def test_warm_up_meets_every_length_that_a_batch_can_have(rows):
    class Watched:
        def __init__(self):
            self.session, self.shapes = cpu_session(Bundle().read(module_file("type"))), []
            self.get_inputs = self.session.get_inputs

        def run(self, names, inputs):
            self.shapes.append(inputs["input_ids"].shape)
            return self.session.run(names, inputs)

    module = CudaBackend("type", LAYOUT, session := Watched())
    module.warm_up(512)
    warmed = {length for _, length in session.shapes}
    module.run(rows)
    assert warmed == set(range(CudaBackend.length_step, LAYOUT.longest_row + 1, CudaBackend.length_step))
    assert session.shapes[-1][1] in warmed


@pytest.mark.parametrize("shared_cores", [False, True])
def test_a_lone_row_gets_its_batchs_answer_on_any_threads(rows, shared_cores):
    module = load_backend(Bundle(), "quantity", Hardware("cpu", 4, shared_cores=shared_cores))
    assert distance(module.run(rows), [module.run([row])[0] for row in rows]) == 0


@pytest.mark.parametrize("text", ["Crème  fraîche, (30%)", " ΟΔΟΣ straße ", "a \u0301b\x1fc\td", "豆腐 x" + "y" * 120])
def test_tokenizing_word_by_word_changes_nothing(text):
    tokenizer = Tokenizer.from_buffer(Bundle().read(TOKENIZER))
    assert (
        list(PieceTokenizer(tokenizer)(text)) == tokenizer.encode(text.upper().casefold(), add_special_tokens=False).ids
    )


def test_threads_follow_the_containers_cpu_limit(tmp_path):
    unlimited = usable_cpus(tmp_path)
    for limit, cpus in (("max 100000", unlimited), ("150000 100000", 1), ("20000 100000", 1)):
        (tmp_path / "cpu.max").write_text(limit)
        assert usable_cpus(tmp_path) == cpus


@pytest.mark.skipif(not has_gpu(), reason="this machine has no GPU")
def test_a_gpu_gives_the_cpus_answers(engine):
    def shown(source):
        results = source.complete_recipes(assorted(300))
        return [(line.estimate.unit, line.estimate.value) for r in results for line in r.ingredients if line.estimate]

    with Engine(device="cuda") as gpu:
        assert {predictor.device for predictor in gpu.get_info().predictors} == {"cuda"}
        assert np.mean([one == other for one, other in zip(shown(gpu), shown(engine), strict=True)]) >= 0.98

"""A real quantity service whose device misbehaves on cue. A recipe's servings are the cue.

It prints the servings of each row that reaches the device.
"""

import asyncio
import sys

import numpy as np

from kitchenscale.model.bins import from_bin
from kitchenscale.model.bundle import Bundle, module_file
from kitchenscale.model.layouts import layout_of
from kitchenscale.predictors.backends.cuda import CudaBackend
from kitchenscale.predictors.backends.sessions import cpu_session
from kitchenscale.predictors.predictor import PredictorOptions
from kitchenscale.predictors.quantity import QuantityPredictor
from kitchenscale.process.logs import start_logging
from kitchenscale.process.predictor import run_predictor
from kitchenscale.rpc.options import ServerOptions

POISON, NAN, HOLD, BREAK, GREEDY = 11, 12, 13, 14, 15


class Device:
    def __init__(self, session):
        self.session, self.broken, self.get_inputs = session, False, session.get_inputs

    def run(self, names, inputs):
        cues = [round(from_bin(bin_ - 1)) for bin_ in inputs["servings_ids"][:, 0] if bin_]
        for cue in cues:
            print(cue, flush=True)
        if HOLD in cues:
            sys.stdin.readline()
        self.broken |= BREAK in cues
        if self.broken or POISON in cues:
            raise RuntimeError("the device failed")
        if GREEDY in cues and len(cues) > 2:
            raise MemoryError("out of device memory")
        (output,) = self.session.run(names, inputs)
        return [output * np.nan if NAN in cues else output]


if __name__ == "__main__":
    queue_rows, stuck_after = int(sys.argv[1]), float(sys.argv[2])
    start_logging("quantity", "info")
    bundle = Bundle()
    device = Device(cpu_session(bundle.read(module_file("quantity")), 1))
    backend = CudaBackend("quantity", layout_of(bundle), device)
    options = PredictorOptions(token_budget=1024, queue_rows=queue_rows, stuck_after=stuck_after)
    asyncio.run(run_predictor(QuantityPredictor(bundle, backend, options), ServerOptions(metrics_port=0)))

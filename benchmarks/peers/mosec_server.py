import sys
from typing import Any

from mosec import Server, Worker

from benchmarks.peers.work import BATCH, PORT, WORKERS, Work


class Quantity(Worker):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._work = Work()

    def deserialize(self, data: bytes) -> bytes:
        return data

    def serialize(self, data: bytes) -> bytes:
        return data

    def forward(self, data: Any) -> Any:
        return self._work(data) if BATCH > 1 else self._work([data])[0]


if __name__ == "__main__":
    sys.argv += ["--address=127.0.0.1", f"--port={PORT}", "--timeout=30000", "--log-level=error"]
    server = Server()
    server.append_worker(Quantity, num=WORKERS, max_batch_size=BATCH, max_wait_time=1)
    server.run()

"""Logs as JSON, an object a line. They hold no recipe text and no secret."""

import json
import logging
import traceback
from datetime import UTC, datetime

_EXTRAS = ("request_id", "method", "code", "seconds")


class JsonFormatter(logging.Formatter):
    def __init__(self, component: str) -> None:
        super().__init__()
        self._component = component

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "component": self._component,
            "message": record.getMessage(),
        }
        entry |= {name: getattr(record, name) for name in _EXTRAS if hasattr(record, name)}
        if record.exc_info and record.exc_info[0]:
            # An exception's own message may quote the input, so only its type and place are kept.
            frames = traceback.extract_tb(record.exc_info[2])
            entry["exception"] = record.exc_info[0].__name__
            entry["stack"] = [f"{frame.filename}:{frame.lineno}" for frame in frames]
        return json.dumps(entry)


def start_logging(component: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(component))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("kitchenscale").setLevel(level.upper())
    logging.captureWarnings(True)

"""Failures of the runtime, free of any transport. Each names the gRPC status that it travels as."""


class Failure(Exception):
    """The message is one line that names the cause, and holds no recipe text."""

    status = "INTERNAL"


class InvalidInput(Failure):
    status = "INVALID_ARGUMENT"


class Unsupported(Failure):
    """The loaded model cannot do what was asked."""

    status = "FAILED_PRECONDITION"


class QueueFull(Failure):
    status = "RESOURCE_EXHAUSTED"

    def __init__(self, message: str, retry_after: float = 0.25) -> None:
        super().__init__(message)
        self.retry_after = retry_after  # seconds


class BadToken(Failure):
    status = "UNAUTHENTICATED"


class Expired(Failure):
    status = "DEADLINE_EXCEEDED"


class PredictorDown(Failure):
    status = "UNAVAILABLE"


class SetupError(Failure):
    """A file, device, port or setting cannot be used."""


STATUSES = {kind.status: kind for kind in (Failure, InvalidInput, Unsupported, QueueFull, Expired, PredictorDown)}


def failure_for(status: str, message: str) -> Failure:
    """The failure that a predictor reported over the wire."""
    return STATUSES.get(status, Failure)(message)

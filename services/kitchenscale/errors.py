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


class Expired(Failure):
    status = "DEADLINE_EXCEEDED"


class PredictorDown(Failure):
    status = "UNAVAILABLE"


class SetupError(Failure):
    """A file, device, port or setting cannot be used."""

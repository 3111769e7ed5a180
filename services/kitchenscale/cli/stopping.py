"""Ends a file job cleanly on Ctrl-C, SIGTERM, SIGHUP or a closed pipe, and never hangs."""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from kitchenscale.files.writers import printable

INTERRUPTED, PIPE_CLOSED = 130, 141  # exit statuses
_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_GRACE, _NUDGE = 3.0, 0.05  # seconds


def tell(message: str) -> None:
    """A line on standard error. The job goes on if nobody reads that any more."""
    try:
        print(f"kitchenscale: {printable(message)}", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr.fileno())


@contextmanager
def clean_stop() -> Iterator[None]:
    """The first signal is a KeyboardInterrupt. Others cannot break into the clean-up, which gets a few seconds."""
    before = {number: signal.getsignal(number) for number in _SIGNALS}
    for number, handler in before.items():
        if handler is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, _interrupt)
    try:
        with _watched():
            yield
            sys.stdout.flush()
    except BrokenPipeError:
        _discard(sys.stdout.fileno())
        _exit_soon(PIPE_CLOSED)
        sys.exit(PIPE_CLOSED)
    except KeyboardInterrupt:
        tell("interrupted")
        try:
            sys.stdout.flush()
        except OSError:
            _discard(sys.stdout.fileno())
        sys.exit(INTERRUPTED)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler if signal.getsignal(number) is _interrupt else signal.SIG_IGN)


@contextmanager
def _watched() -> Iterator[None]:
    reader, writer = socket.socketpair()
    with writer:
        writer.setblocking(False)
        threading.Thread(target=_watch, args=[reader, threading.get_ident()], daemon=True).start()
        before = signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
        try:
            yield
        finally:
            signal.set_wakeup_fd(before)


def _watch(signals: socket.socket, main_thread: int) -> None:
    """A signal may land on any thread, but only the main one acts on it, and that may be asleep in a read."""
    while (heard := signals.recv(1)) and heard[0] not in _SIGNALS:
        pass
    if not heard:
        signals.close()
        return
    end = time.monotonic() + _GRACE
    while time.monotonic() < end:
        time.sleep(_NUDGE)
        if sys.platform != "win32" and signal.getsignal(heard[0]) is _interrupt:
            signal.pthread_kill(main_thread, heard[0])
    os._exit(INTERRUPTED)


def _interrupt(*_: object) -> None:
    for number in _SIGNALS:
        signal.signal(number, lambda *_: None)  # with SIG_IGN, Python would complain of one that is pending
    raise KeyboardInterrupt


def _exit_soon(status: int) -> None:
    """A worker may be stuck in a call, or the output in a full pipe."""
    timer = threading.Timer(_GRACE, os._exit, [status])
    timer.daemon = True
    timer.start()


def _discard(descriptor: int) -> None:
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)

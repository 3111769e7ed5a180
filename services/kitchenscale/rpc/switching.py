"""Sets how long a thread may keep the interpreter while another waits for it.

Bulk recipes are computed in a thread, and a small call beside them needs the interpreter back dozens of times. A stream
that has the server to itself gains nothing from that, and each switch costs it time.
"""

import sys

SHARED, _ALONE = 0.0005, 0.005  # seconds; the second is Python's own
_calls = 0


def call_began(may_be_long: bool) -> None:
    """The interval stays short until a call next finds the server empty."""
    global _calls
    sys.setswitchinterval(_ALONE if may_be_long and not _calls else SHARED)
    _calls += 1


def call_ended() -> None:
    global _calls
    _calls -= 1

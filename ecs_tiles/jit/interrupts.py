"""Ctrl-C during a compile."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event


class _Listener(event.Listener):  # type: ignore[misc]
    pressed = False

    def on_start(self, compiler_pass: object) -> None:
        if self.pressed and threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt

    def on_end(self, compiler_pass: object) -> None:
        pass


@contextmanager
def interruptible() -> Iterator[None]:
    """Hold Ctrl-C back until numba is between two passes, and raise it without numba's frames.

    Raised inside one of LLVM's callbacks, it would be printed and lost, and leave half a kernel.
    """
    usual = signal.getsignal(signal.SIGINT)
    if usual != signal.default_int_handler or threading.current_thread() != threading.main_thread():
        yield
        return
    listener = _Listener()
    signal.signal(signal.SIGINT, lambda *_: setattr(listener, "pressed", True))
    try:
        with event.install_listener("numba:run_pass", listener):
            yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if listener.pressed:
            raise KeyboardInterrupt from None

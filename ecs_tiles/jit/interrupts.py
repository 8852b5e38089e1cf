"""What may break into a compile: Ctrl-C, and a watcher that keeps a window alive."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from numba.core import event

Watcher = Callable[[float | None], None]
"""It is given the share of the compiling that is done, if that is known. It may raise."""

_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda done: None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Have `watcher` called, many times a second, whenever this thread waits for the compiler."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(done: float | None) -> None:
    _watcher.get()(done)


class _Listener(event.Listener):  # type: ignore[misc]
    pressed = False

    def on_start(self, compiler_pass: object) -> None:
        if threading.current_thread() is threading.main_thread():
            if self.pressed:
                raise KeyboardInterrupt
            report(None)

    def on_end(self, compiler_pass: object) -> None:
        pass


@contextmanager
def interruptible() -> Iterator[None]:
    """Call the watcher between numba's passes, and hold Ctrl-C back until then too.

    Raised inside one of LLVM's callbacks, it would be printed and lost, and leave half a kernel.
    """
    listener = _Listener()
    with event.install_listener("numba:run_pass", listener), _ctrl_c_held(listener):
        yield


@contextmanager
def _ctrl_c_held(listener: _Listener) -> Iterator[None]:
    usual = signal.getsignal(signal.SIGINT)
    if usual != signal.default_int_handler or threading.current_thread() != threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, lambda *_: setattr(listener, "pressed", True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if listener.pressed:
            raise KeyboardInterrupt from None  # Without numba's frames.

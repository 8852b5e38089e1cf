"""Timing our way and a peer's way of doing one thing, turn and turn about."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import NamedTuple

import numpy as np

TURNS = 3
MOST_RUNS = 3000


@dataclass
class Way:
    """A call to time, with work to do before each run that is not timed."""

    run: Callable
    before: Callable

    def __call__(self):
        return self.run()


class Case(NamedTuple):
    name: str
    ours: Callable
    peer: Callable
    target: float
    """The least ratio of the peer's median to ours, or 0 if there is no aim."""
    peer_name: str = ""
    check: Callable | None = None
    """Called afterwards, to assert that the runs did their work."""


class Result(NamedTuple):
    name: str
    peer_name: str
    target: float
    ours: float
    """The median, in seconds."""
    ours_p99: float
    peer: float
    peer_p99: float

    @property
    def ratio(self):
        return self.peer / self.ours


def measure(case, seconds):
    """Give each side about `seconds`, in turns, so that both meet the same machine."""
    ours, peer = [], []
    for _ in range(TURNS):
        ours += times(case.ours, seconds / TURNS)
        peer += times(case.peer, seconds / TURNS)
    if case.check:
        case.check()
    figures = [float(np.percentile(side, share)) for side in (ours, peer) for share in (50, 99)]
    return Result(case.name, case.peer_name, case.target, *figures)


def times(way, seconds):
    """The time of each run but the first, which warms the caches."""
    run, before = (way.run, way.before) if isinstance(way, Way) else (way, lambda: None)
    taken, deadline = [], 0.0
    while len(taken) < 2 or (perf_counter() < deadline and len(taken) <= MOST_RUNS // TURNS):
        before()
        start = perf_counter()
        result = run()
        taken.append(perf_counter() - start)
        del result
        deadline = deadline or perf_counter() + seconds
    return taken[1:]

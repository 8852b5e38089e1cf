import sys

import pytest

from ecs_tiles.jit.kernel import COMPILED, KERNELS, Kernel
from ecs_tiles.jit.warmup import load, load_in_background
from ecs_tiles.systems.lifetime import count_down

pytestmark = pytest.mark.skipif(not COMPILED, reason="nothing is compiled")


@pytest.fixture
def missing(tmp_path, monkeypatch):
    """A small kernel of the engine's, which is not on disk."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    [own] = (kernel for kernel in KERNELS if kernel.function is count_down.__wrapped__)
    return Kernel(own.function, False, {})


def test_a_kernel_is_compiled_in_the_background(missing):
    with load_in_background([missing]) as workers:
        assert (missing.run, workers.done) == (None, 0)
        while not workers.wait(1):
            pass
    assert workers.done == 1
    assert missing.load_cached()


@pytest.mark.parametrize("python", ["", "no such program", "false"])
def test_what_no_worker_compiles_is_compiled_here(missing, monkeypatch, python):
    monkeypatch.setattr(sys, "executable", python)
    load([missing])
    assert missing.run

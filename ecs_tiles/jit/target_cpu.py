"""The processor that a frozen game's code is compiled for: the least that players have."""

import os
from functools import cache

from llvmlite import binding

X86_64_V2 = "cx16", "popcnt", "sahf", "sse3", "sse4.1", "sse4.2", "ssse3"
"""What that level adds to the first x86-64 processors, by LLVM's names."""
DEBUGGING = "NUMBA_BOUNDSCHECK", "NUMBA_DISABLE_JIT"


def baseline_environment() -> dict[str, str]:
    """The environment for a process that is to compile for it."""
    ours = {name: value for name, value in os.environ.items() if name not in DEBUGGING}
    return ours | {
        "NUMBA_CPU_NAME": "x86-64-v2" if _features() else "generic",
        "NUMBA_CPU_FEATURES": ",".join(f"+{name}" for name in _features()),
        "NUMBA_DISABLE_INTEL_SVML": "1",  # A library that players lack.
    }


@cache
def runs_here() -> bool:
    """Whether this processor has every instruction that such code may use."""
    return all(binding.get_host_cpu_features().get(name) for name in _features())


def _features() -> tuple[str, ...]:
    return X86_64_V2 if binding.get_process_triple().startswith("x86_64") else ()

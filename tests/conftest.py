import os

import pytest
from hypothesis import HealthCheck, settings

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"

UNCOMPILED = os.environ.get("NUMBA_DISABLE_JIT") == "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=2 if UNCOMPILED else 60,  # Far slower uncompiled.
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow_uncompiled: skipped where kernels run as plain Python")


def pytest_runtest_setup(item):
    if UNCOMPILED and item.get_closest_marker("slow_uncompiled"):
        pytest.skip("too slow without the compiler")

import os

from hypothesis import HealthCheck, settings

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=2 if os.environ.get("NUMBA_DISABLE_JIT") == "1" else 60,  # Far slower uncompiled.
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

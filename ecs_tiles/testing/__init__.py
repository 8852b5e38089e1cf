"""A kit for testing games and systems, with or without pytest."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["as_text", "assert_frame", "assert_replay", "collect", "press", "run", "scene", "until"]

if TYPE_CHECKING:
    from ecs_tiles.testing.checks import assert_frame, assert_replay
    from ecs_tiles.testing.driving import collect, press, run, until
    from ecs_tiles.testing.scenes import as_text, scene
else:
    # pytest imports this package for the plugin, in every project. The engine loads on first use.
    def __getattr__(name):
        for module in ("checks", "driving", "scenes") if name in __all__ else ():
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

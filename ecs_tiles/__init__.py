"""An Entity-Component-System engine for top-down 2D tile games."""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

if TYPE_CHECKING:
    from ecs_tiles.api import *  # noqa: F403
else:
    # The engine loads on first use, so that `--help` and others' test runs don't wait for it.
    def __getattr__(name):
        if name == "__all__" or not (name.startswith("_") or find_spec(f"{__name__}.{name}")):
            api = import_module("ecs_tiles.api")
            if name == "__all__" or name in api.__all__:
                return getattr(api, name)
        raise AttributeError(f"module 'ecs_tiles' has no attribute {name!r}")

    def __dir__():
        return import_module("ecs_tiles.api").__all__

"""Runs before a frozen game's own script, and lets the game be its own compile worker."""

import sys

vars(sys)["ecs_tiles_hook"] = True

if sys.argv[1:2] == ["--ecs-tiles-compile"]:
    from ecs_tiles.jit.warmup import work

    work()
    sys.exit()

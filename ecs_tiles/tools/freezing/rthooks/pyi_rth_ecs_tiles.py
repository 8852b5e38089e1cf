"""Runs before a frozen game's own script.

There is no Python beside such a game, so the processes that help to compile are the game again.
"""

import sys

vars(sys)["ecs_tiles_rehearsal_flag"] = "--ecs-tiles-rehearse"

if sys.argv[1:2] == [vars(sys)["ecs_tiles_rehearsal_flag"]]:
    from ecs_tiles.jit.warmup import rehearse

    rehearse(sys.argv[2])
    sys.exit()

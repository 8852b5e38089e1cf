"""Compiling, or loading, every kernel before play, so that none stalls a frame."""

from ecs_tiles.world.world import World


def warm_up(world: World) -> None:
    world.placement.update()

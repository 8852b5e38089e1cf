import gc
import weakref
from itertools import count

import pygame

from ecs_tiles import TileMap, World
from ecs_tiles.collector import IDLE_INCREMENTS, INCREMENTAL


class Loop:
    def __init__(self):
        self.me = self


def drawn_world():
    gc.collect(0)  # Now the next call cannot be taken for one of Python's own.
    gc.collect()
    world = World(TileMap.blank(3, 3), view=(8, 8))
    world.on(Loop, lambda event: world)  # A cycle, which only the collector can free.
    world.draw(pygame.Surface((8, 8)))
    return world


def allocate_until(done, each_frame=lambda: None):
    """Make objects that last, which is what sets off a full collection."""
    kept = []
    while not done():
        assert len(kept) < 5000
        kept.append([[] for _ in range(1000)])
        each_frame()


def full_collections():
    return gc.get_stats()[2]["collections"]


def test_while_frames_are_drawn_the_collector_skips_what_is_loaded_and_frees_what_is_new():
    world, surface, before = drawn_world(), pygame.Surface((8, 8)), full_collections()
    new, frames = weakref.ref(Loop()), count()

    def long_enough():
        return (
            next(frames) > 5 * IDLE_INCREMENTS if INCREMENTAL else full_collections() > before + 1
        )

    allocate_until(long_enough, lambda: world.draw(surface))
    assert new() is None
    assert not any(each is world for each in gc.get_objects())


def test_a_dropped_world_is_freed_by_a_call_to_the_collector():
    dropped = weakref.ref(drawn_world())
    gc.collect()
    assert dropped() is None


def test_a_dropped_world_is_freed_by_itself_once_drawing_stops():
    dropped = weakref.ref(drawn_world())
    allocate_until(lambda: dropped() is None)
    assert dropped() is None

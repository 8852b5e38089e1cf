"""Loading every kernel before play, or compiling it on the first run ever, so none stalls a frame.

Three small rehearsals call them all. Compiling holds Python's lock, so when there is any to do,
other processes take on two of the rehearsals and leave their kernels in the cache on disk.
"""

import os
import subprocess
import sys
from contextlib import suppress
from functools import cache

import numba
import numpy as np
import pygame
from numba.core import event

from ecs_tiles import systems
from ecs_tiles.components import Body, Chase, Lifetime, Patrol, Position, Sprite, Velocity, Wander
from ecs_tiles.ecs.collector import collector_paused
from ecs_tiles.events import Bumped, EnteredArea, EnteredCell, Touched
from ecs_tiles.formats.map_data import MapData, MapObject, ObjectLayer, Tile, TileLayer, Tileset
from ecs_tiles.tilemap.map import TileMap
from ecs_tiles.world import World


def walking(world: World) -> None:
    """It places units first: the other rehearsals come to need that, and find it in the cache."""
    units = world.spawn_many(Position(), Velocity(400, 0), count=80)
    world.move_to(units[0], 0, 0)
    world.despawn(units[1])
    with world.arrays(Position) as (position,):
        position.x += 1
    for unit in units[2:]:
        world.despawn(unit)
    world.step()
    world.map.solid[1, 1] = True
    world.step()


def acting(world: World) -> None:
    """It runs the systems alone, so as not to compile movement a second time."""
    world.find_path((0, 0), (2, 2))
    world.distance_field((0, 0))
    world.distance_field((0, 0), diagonal=True)
    world.grid.line_of_sight((0, 0), (2, 2))
    hero = world.spawn(Body(), Lifetime(), at=(2, 2))
    world.spawn_many(Wander(), Chase(hero), Patrol(((0, 0), (2, 0))), count=2)
    world.spawn(Wander())
    world.grid.in_radius(0, 0, 1)
    world.grid.nearest(hero)
    for system in (systems.WanderSystem, systems.LifetimeSystem, systems.ChaseSystem):
        world.system(system).process(world.clock.dt)


def drawing(world: World) -> None:
    """A speck in every kind of layer, a sprite and a zoom; then the events, to even the load."""
    data, speck = world.map.data, {0: Tile(color=(0, 0, 0, 255))}
    data.tilesets.append(Tileset(tile_size=(1, 1), tiles=speck))
    data.layers.append(TileLayer(tiles=np.ones((3, 3), np.uint32), blend="add"))
    data.layers.append(ObjectLayer(objects=[MapObject(gid=1)]))
    world.spawn(Sprite(pygame.Surface((2, 2))))
    world.camera.zoom = 2
    world.system(systems.RenderSystem).draw(pygame.Surface(world.camera.view))
    for kind in (Bumped, EnteredArea, EnteredCell, Touched):
        world.on(kind, repr)


REHEARSALS = {rehearsal.__name__: rehearsal for rehearsal in (walking, acting, drawing)}


def rehearse(name: str) -> None:
    area = ObjectLayer(objects=[MapObject(name="area", width=9, height=9)])
    tiles = TileMap(MapData(width=3, height=3, tile_size=(8, 8), layers=[area]))
    with collector_paused(), World(tiles, view=(8, 8)) as world:
        REHEARSALS[name](world)


def helper_command() -> list[str] | None:
    """What runs a rehearsal in another process. A frozen game has that only from our hook."""
    if not getattr(sys, "frozen", False):
        return [sys.executable, "-P", "-m", __name__]
    flag = getattr(sys, "ecs_tiles_rehearsal_flag", None)
    return [sys.executable, flag] if flag else None


class Understudies(event.Listener):  # type: ignore[misc]
    """Starts the other processes as soon as anything has to be compiled."""

    processes: list[subprocess.Popen[bytes]] | None = None

    def on_start(self, compiling: object) -> None:
        if self.processes is not None:
            return
        self.processes = []
        print("ecs-tiles: compiling kernels, on this first run only...", file=sys.stderr)
        if (os.cpu_count() or 1) > 1 and (command := helper_command()):
            environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
            for name in list(REHEARSALS)[1:]:
                with suppress(OSError):  # What they don't get done is compiled here.
                    self.processes.append(subprocess.Popen([*command, name], env=environment))

    def on_end(self, compiling: object) -> None:
        pass


@cache
def load_kernels() -> None:
    if numba.config.DISABLE_JIT:
        return
    with event.install_listener("numba:compile", understudies := Understudies()):
        for name in REHEARSALS:
            rehearse(name)
            for process in understudies.processes or ():
                process.wait()


def warm_up(world: World) -> None:
    """Get ready to play: load the kernels, and decode the sheets of the world's unit types."""
    load_kernels()
    looks = (unit.parts.get(Sprite) for unit in world.unit_types.values())
    sprites = [Sprite(**fields) for fields in looks if fields and fields.get("sheet")]
    world.system(systems.RenderSystem).preload(*sprites)
    world.entities.sync()


if __name__ == "__main__":
    rehearse(sys.argv[1])

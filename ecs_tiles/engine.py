"""The built-in systems, in their fixed order, each handed what it needs.

esper's context keeps its processors alive, so nothing here may hold the World, or its event
handlers, strongly: a World that is dropped could never be freed.
"""

import weakref
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import esper
import numpy as np

from ecs_tiles.navigation.paths import Pathfinder
from ecs_tiles.navigation.steering import Steering
from ecs_tiles.physics.triggers import Watcher
from ecs_tiles.systems import (
    AnimationSystem,
    AreaSystem,
    BumpSystem,
    CameraSystem,
    CellSystem,
    ChaseSystem,
    ControlSystem,
    DoorSystem,
    HaltSystem,
    InteractionSystem,
    LifetimeSystem,
    MovementSystem,
    PatrolSystem,
    RenderSystem,
    SendSystem,
    TouchSystem,
    WanderSystem,
)

if TYPE_CHECKING:
    from ecs_tiles.world import World


def install_systems(world: "World", add: Callable[[Any, str], None]) -> None:
    entities, placement = world.entities, world.placement
    events = weakref.proxy(world.events)
    entities.on_cleared = partial(forget_units, weakref.proxy(world))
    add(begin_tick, "begin")
    add(ControlSystem(entities, world.input), "input")
    steering = Steering(placement, world.paths, world.input)
    add(SendSystem(steering, events), "update")
    add(ChaseSystem(steering), "update")
    add(PatrolSystem(steering), "update")
    add(WanderSystem(steering, world.clock), "update")
    add(HaltSystem(entities), "update")
    add(MovementSystem(placement), "movement")
    for kind in (CellSystem, AreaSystem, BumpSystem, TouchSystem):
        add(watcher := kind(placement, events), "late")
        add(watcher.on_listen, "listen")
    add(InteractionSystem(entities, world.grid, world.input, events), "late")
    add(AnimationSystem(entities, events), "late")
    add(LifetimeSystem(entities, events), "late")
    add(DoorSystem(entities, world.map, events), "late")
    add(settle_late_changes, "camera")
    add(CameraSystem(world.camera, world.input), "camera")
    add(RenderSystem(placement, world.camera, world.clock), "render")


def renew_systems(world: "World") -> None:
    """Have the built-in systems forget all that they have worked out from the map and from files.

    Each takes over the insides of a new one, and so keeps its identity, place and options.
    """
    live: dict[type[Any], Any] = {type(s): s for _, s, _ in reversed(world.pipeline.entries)}

    def renew(fresh: object, stage: str) -> None:
        if isinstance(fresh, esper.Processor) and (system := live.get(type(fresh))):
            options = {name: value for name, value in vars(system).items() if name[0] != "_"}
            vars(system).clear()
            vars(system).update(options | vars(fresh))
            if isinstance(system, Watcher):  # Where units stand now is no news.
                system.restore(system.state() | {"newest": np.array([world.entities.newest])})

    world.paths = Pathfinder(world.map.width, world.map.height)
    install_systems(world, renew)


def forget_units(world: "World") -> None:
    """After `esper.clear_database`, a unit must inherit nothing from the last one with its id."""
    world.camera.target = world.camera.tracks = None
    for _, system, _ in world.pipeline.entries:
        if isinstance(system, Watcher):
            system.forget_units()


def begin_tick(world: "World", dt: float) -> None:
    world.pipeline.apply_changes()
    world.clock.advance(dt)
    world.input.begin_tick()
    world.entities.sync()
    world.entities.tidy()


def settle_late_changes(world: "World", dt: float) -> None:
    """Users' code may have teleported units since they moved, and the grid has to be current."""
    if world.events.handlers or world.pipeline.has_late_systems:
        world.placement.settle()

"""The built-in systems, in their fixed order, each handed what it needs.

esper's context keeps its processors alive, so nothing here may hold the World, or its event
handlers, strongly: a World that is dropped could never be freed.
"""

import weakref
from typing import TYPE_CHECKING

from ecs_tiles.motion.steering import Steering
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
    from ecs_tiles.world.world import World


def install_systems(world: "World") -> None:
    entities, placement, add = world.entities, world.placement, world.pipeline.insert
    events = weakref.proxy(world.events)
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
    add(RenderSystem(entities, world.map, world.camera, world.clock), "render")


def begin_tick(world: "World", dt: float) -> None:
    world.clock.tick += 1
    world.clock.time += dt
    world.input.begin_tick()
    world.entities.sync()
    world.entities.tidy()


def settle_late_changes(world: "World", dt: float) -> None:
    """Users' code may have teleported units since they moved, and the grid has to be current."""
    if world.events.handlers or world.pipeline.has_late_systems:
        world.placement.settle()

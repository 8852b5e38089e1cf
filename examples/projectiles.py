"""Projectiles, with Lifetime and Touched. Arrows: walk. Hold the mouse button: throw fire."""

from importlib.resources import files
from pathlib import Path

from pygame import Vector2

from ecs_tiles import Bumped, Touched, World, component, load_scene, play
from ecs_tiles.components import (
    Body,
    Clip,
    ClipLayout,
    Controlled,
    Lifetime,
    Position,
    Sprite,
    Velocity,
    Wander,
)

ART = Path(str(files("ecs_tiles.assets")))
SIX_FRAMES = ClipLayout(frames=(0, 1, 2, 3, 4, 5))
SPEED = 360
"""Pixels a second."""


@component
class Fireball:
    """It bursts on a wall or on a Foe."""


@component
class Foe:
    """One hit ends it."""


def throw(world: World, dt: float) -> None:
    hero = world.find("hero")
    aim = Vector2(world.camera.screen_to_world(*world.input.pointer)) - world.grid.feet(hero)
    due = world.input.pressed("click") or (world.input.held("click") and world.clock.tick % 10 == 0)
    if due and aim:
        start = world.get(hero, Position)
        world.spawn(
            Fireball(),
            Position(start.x, start.y),
            Velocity(*aim.normalize() * SPEED),
            Body((10, 10), blocks=False, crosses=("ground", "water")),
            Sprite(ART / "ember.png", (32, 48), clips={"walk": SIX_FRAMES}),
            Lifetime(0.8),  # A miss clears itself away.
        )


def burst(world: World, entity: int) -> None:
    """Put sparks in an entity's place. They last as long as their animation."""
    at = world.get(entity, Position)
    sparks = Sprite(ART / "spark.png", (48, 48), fps=12, clips={"burst": SIX_FRAMES})
    world.spawn(Position(at.x, at.y), sparks, Clip("burst"), Lifetime(0.5))
    world.despawn(entity)


def build() -> World:
    world = load_scene(ART / "cave.tmx")
    hero = world.spawn(
        Sprite(ART / "hero.png", (32, 48)), Body((20, 12)), Controlled(), at=(14, 12), name="hero"
    )
    world.camera.follow(hero)
    for sheet, row in ("monster.png", 11), ("ghost.png", 13), ("monster.png", 6):
        cells = [(col, row) for col in (9, 11, 18, 20)]
        body = Body((20, 12), blocks=False)
        world.spawn_many(Foe(), Sprite(ART / sheet, (32, 48)), body, Wander(40), at=cells)

    def hit(event: Touched) -> None:
        if world.has(event.other, Foe):
            burst(world, event.other)
            world.despawn(event.entity)

    world.add_system(throw)
    world.on(Touched, hit, having=Fireball)
    world.on(Bumped, lambda event: burst(world, event.entity), having=Fireball)
    return world


if __name__ == "__main__":
    play(build(), "Projectiles")

"""A plain esper program that gains walls, animation, depth and a camera. Arrows: chase the hens."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import esper
from pygame import Vector2

from ecs_tiles import World, load_scene, play
from ecs_tiles.components import Body, Controlled, Position, Sprite, Velocity

ART = Path(str(files("ecs_tiles.assets")))


@dataclass
class Timid:
    distance: float = 90.0
    """How near it lets the farmer come, in pixels."""
    speed: float = 110.0
    """Pixels a second."""


class FleeProcessor(esper.Processor):
    def __init__(self, farmer: int) -> None:
        self.farmer = farmer

    def process(self, dt: float) -> None:
        threat = esper.component_for_entity(self.farmer, Position)
        for _, (timid, position, velocity) in esper.get_components(Timid, Position, Velocity):
            away = Vector2(position.x - threat.x, position.y - threat.y)
            scared = 0 < away.length() < timid.distance
            # Set Velocity, and the engine does the walking. Adding to Position would ignore walls.
            velocity.x, velocity.y = away.normalize() * timid.speed if scared else (0, 0)


def build() -> World:
    world = load_scene(ART / "village.tmx")  # A World is esper's current context from here on.

    farmer = esper.create_entity(
        Position(896, 704), Sprite(ART / "farmer.png", (32, 48)), Body((20, 12)), Controlled(140)
    )
    for angle in range(0, 360, 20):
        x, y = Vector2(896, 704) + Vector2(100, 0).rotate(angle)
        esper.create_entity(
            Position(x, y),
            Velocity(),
            Sprite(ART / "hen.png", (32, 32)),
            Body((14, 10), blocks=False),
            Timid(),
        )
    esper.add_processor(FleeProcessor(farmer))

    world.camera.follow(farmer)
    return world


if __name__ == "__main__":
    play(build(), "Plain esper")

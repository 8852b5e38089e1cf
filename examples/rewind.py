"""Rewinding time with snapshots. Arrows: catch the hens. Hold space: take it all back."""

from collections import deque
from importlib.resources import files
from pathlib import Path

import pygame

from ecs_tiles import Touched, World, load_scene, play
from ecs_tiles.components import Body, Controlled, Sprite, Wander

ART = Path(str(files("ecs_tiles.assets")))
TICKS_KEPT = 5 * 60


class Rewind:
    """A snapshot holds all that can change, so this knows nothing of hens or heroes."""

    def __init__(self) -> None:
        self.past: deque[bytes] = deque(maxlen=TICKS_KEPT)
        self.rewinding = False

    def update(self, world: World, dt: float) -> None:
        self.rewinding = world.input.held("rewind") and bool(self.past)
        if self.rewinding:
            if len(self.past) > 1:  # The oldest stays, and time stands still there.
                self.past.pop()
            world.restore(self.past[-1])  # It takes effect as this tick ends.
        else:
            world.turns.between(lambda: self.past.append(world.snapshot()))

    def draw(self, world: World, screen: pygame.Surface) -> None:
        if self.rewinding:
            screen.fill((170, 190, 255), special_flags=pygame.BLEND_RGB_MULT)
        pygame.draw.rect(screen, "black", (12, 12, TICKS_KEPT + 6, 20))
        pygame.draw.rect(screen, "gold", (15, 15, len(self.past), 14))


def build() -> World:
    world = load_scene(ART / "village.tmx")
    hero = world.spawn(
        Sprite(ART / "hero.png", (32, 48)), Body((20, 12)), Controlled(150), at=(14, 22)
    )
    world.camera.follow(hero)
    world.spawn_many(
        Sprite(ART / "hen.png", (32, 32)),
        Body((14, 10), blocks=False),
        Wander(speed=60, radius=128),
        at=[(col, row) for col in (8, 10, 12, 16, 18, 20) for row in (22, 23)],
    )

    def catch(event: Touched) -> None:
        if world.has(event.other, Wander):
            world.despawn(event.other)

    rewind = Rewind()
    world.input.bind("rewind", "space")
    world.on(Touched, catch, having=Controlled)
    world.add_system(rewind.update)
    world.add_system(rewind.draw, stage="overlay")
    return world


if __name__ == "__main__":
    play(build(), "Rewind")

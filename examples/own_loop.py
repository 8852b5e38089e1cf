"""Your own pygame loop: fixed ticks, and smooth frames between them. Arrows: walk. Space: slow."""

from importlib.resources import files
from pathlib import Path

import pygame

from ecs_tiles import World, load_scene
from ecs_tiles.components import Body, Controlled, Sprite

ART = Path(str(files("ecs_tiles.assets")))
LONGEST_FRAME = 0.1
"""Seconds. After a longer stall the game loses time, instead of racing to catch up."""


def build() -> World:
    world = load_scene(ART / "village.tmx", dt=1 / 20)  # Few ticks, yet the picture glides.
    hero = world.spawn(
        Sprite(ART / "hero.png", (32, 48)), Body((20, 12)), Controlled(150), at=(38, 22)
    )
    world.camera.follow(hero)
    world.input.bind("slow", "space")
    return world


def run(world: World) -> None:
    screen = pygame.display.set_mode(world.camera.view)
    pygame.display.set_caption("Your own loop")
    font, clock = pygame.font.Font(None, 28), pygame.time.Clock()
    owed = 0.0  # The seconds that have passed, and that no tick has covered yet.

    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            world.input.handle(event)

        seconds = min(clock.tick(120) / 1000, LONGEST_FRAME)
        owed += seconds / 4 if world.input.held("slow") else seconds
        while owed >= world.clock.dt:
            world.step()
            owed -= world.clock.dt

        world.draw(screen, alpha=owed / world.clock.dt)
        line = f" Tick {world.clock.tick}, {clock.get_fps():.0f} frames a second "
        screen.blit(font.render(line, True, "gold", "black"), (12, 12))
        pygame.display.flip()


if __name__ == "__main__":
    pygame.init()
    if pygame.display.get_driver() in ("offscreen", "dummy"):  # There is no window to close.
        pygame.time.set_timer(pygame.QUIT, 3000)
    run(build())

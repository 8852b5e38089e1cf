"""Two players, each with half of the window, and a minimap. WASD for one, arrows for the other."""

from importlib.resources import files
from pathlib import Path

import pygame

from ecs_tiles import Camera, World, load_scene, play
from ecs_tiles.components import Body, Controlled, Label, Sprite, Velocity

ART = Path(str(files("ecs_tiles.assets")))
WIDTH, HEIGHT = 1000, 600
SIDES = "left", "right", "up", "down"
COLORS = "gold", "cyan"


def build() -> World:
    world = load_scene(ART / "village.tmx", view=(WIDTH, HEIGHT))
    hero = world.spawn(Sprite(ART / "hero.png", (32, 48)), Body(), Controlled(150), at=(28, 26))
    guard = world.spawn(Sprite(ART / "guard.png", (32, 48)), Body(), Velocity(), at=(38, 26))
    for side, letter in zip(SIDES, "adws", strict=True):
        world.input.bind(side, f"key {letter}")
        world.input.bind(f"guard {side}", side)

    panes: list[tuple[Camera, pygame.Rect]] = []
    for number, player in enumerate((hero, guard)):
        world.add(player, Label(f"P{number + 1}", COLORS[number]))
        pane = pygame.Rect(number * WIDTH // 2, 0, WIDTH // 2, HEIGHT)
        panes.append((camera := world.add_camera(pane.size), pane))
        camera.follow(player)

    corner = pygame.Rect((0, 0), pygame.Vector2(world.map.pixel_size) / 8)
    corner.midbottom = WIDTH // 2, HEIGHT - 10
    panes.append((minimap := world.add_camera(corner.size), corner))
    minimap.zoom = 1 / 8

    def steer_guard(world: World, dt: float) -> None:
        left, right, up, down = (world.input.held(f"guard {side}") for side in SIDES)
        way = pygame.Vector2(right - left, down - up)
        velocity = world.get(guard, Velocity)
        velocity.x, velocity.y = way.normalize() * 150 if way else way

    def draw_panes(world: World, screen: pygame.Surface) -> None:
        for camera, pane in panes:
            world.draw(screen.subsurface(pane), world.alpha, camera=camera)
            pygame.draw.rect(screen, "black", pane, width=2)
        for player, color in zip((hero, guard), COLORS, strict=True):
            dot = pygame.Vector2(corner.topleft) + world.on_screen(player, minimap)
            pygame.draw.circle(screen, color, dot, 4)

    world.add_system(steer_guard, stage="input")
    world.add_system(draw_panes, stage="overlay")
    return world


if __name__ == "__main__":
    play(build(), "Split screen", resolution=(WIDTH, HEIGHT))

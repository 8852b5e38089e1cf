"""A menu made with pygame_gui (`pip install pygame_gui`). Click the ground to walk."""

from importlib.resources import files
from pathlib import Path

import pygame
import pygame_gui
from pygame_gui.elements import UIButton, UIHorizontalSlider, UILabel, UIPanel

from ecs_tiles import Tool, World, load_scene, play
from ecs_tiles.components import Body, Controlled, Sprite, Wander

ART = Path(str(files("ecs_tiles.assets")))


class Menu(Tool):
    """A Tool sees each event before the game does, and draws on the finished frame."""

    def __init__(self, world: World) -> None:
        pygame.init()
        pygame.display.set_mode(world.camera.view)  # pygame_gui needs a display from the start.
        self.world = world
        self.clock = pygame.time.Clock()
        self.gui = gui = pygame_gui.UIManager(world.camera.view)
        panel = UIPanel(pygame.Rect(12, 12, 190, 196), manager=gui)
        rows = [pygame.Rect(10, 10 + 34 * row, 164, 32) for row in range(5)]
        self.more = UIButton(rows[0], "Ten more hens", gui, panel)
        self.shoo = UIButton(rows[1], "Shoo!", gui, panel)
        UILabel(rows[2], "Zoom", gui, panel)
        self.zoom = UIHorizontalSlider(rows[3], 1, (1, 4), gui, panel)
        self.quit = UIButton(rows[4], "Quit", gui, panel)

    def handle(self, event: pygame.event.Event) -> bool:
        world = self.world
        if event.type == pygame_gui.UI_HORIZONTAL_SLIDER_MOVED:
            world.camera.zoom = event.value
        elif event.type == pygame_gui.UI_BUTTON_PRESSED:
            if event.ui_element is self.more:
                add_hens(world)
            elif event.ui_element is self.shoo:
                for hen, _ in world.query(Wander):
                    world.despawn(hen)
            elif event.ui_element is self.quit:
                pygame.event.post(pygame.event.Event(pygame.QUIT))
        return bool(self.gui.process_events(event))  # A click on the menu is not one on the map.

    def update(self) -> None:
        self.gui.update(self.clock.tick() / 1000)

    def draw(self, surface: pygame.Surface) -> None:
        self.gui.draw_ui(surface)


def add_hens(world: World) -> None:
    world.spawn_many(
        Sprite(ART / "hen.png", (32, 32)),
        Body((14, 10), blocks=False),
        Wander(speed=50, radius=160),
        at=world.rng.integers((26, 20), (31, 25), (10, 2)),
    )


def click_to_walk(world: World, dt: float) -> None:
    if world.input.pressed("click") and (cell := world.cell_at()):
        world.send(world.find("farmer"), cell, nearest=True)


def build() -> World:
    world = load_scene(ART / "village.tmx")
    farmer = world.spawn(
        Sprite(ART / "farmer.png", (32, 48)), Body(), Controlled(), at=(28, 22), name="farmer"
    )
    world.camera.follow(farmer)
    world.add_system(click_to_walk, stage="input")
    add_hens(world)
    return world


if __name__ == "__main__":
    world = build()
    play(world, "Menu", tools=[Menu(world)])

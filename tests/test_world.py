import esper
import pygame
import pytest

from ecs_tiles import TileMap, Touched, World
from ecs_tiles.components import Position
from ecs_tiles.systems import MovementSystem

USES = {
    "add_layer": lambda world: world.add_layer("Ground", "tile.png", 0),
    "add_system": lambda world: world.add_system(lambda world, dt: None),
    "cell_at": lambda world: world.cell_at((0, 0)),
    "distance_field": lambda world: world.distance_field((0, 0)),
    "find_path": lambda world: world.find_path((0, 0), (1, 1)),
    "load_units": lambda world: world.load_units("units.toml"),
    "off": lambda world: world.off(Touched, print),
    "on": lambda world: world.on(Touched, print),
    "on_screen": lambda world: world.on_screen(1),
    "remove_system": lambda world: world.remove_system(MovementSystem),
    "system": lambda world: world.system(MovementSystem),
    "unit_at": lambda world: world.unit_at((0, 0)),
}


@pytest.mark.parametrize("use", USES)
def test_the_world_last_used_is_espers_current_one(use, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "units.toml").write_text("[hen]")
    pygame.image.save(pygame.Surface((32, 32)), "tile.png")
    with World(TileMap.blank(2, 2)) as first:
        first.spawn(Position(7, 9))
        with World(TileMap.blank(2, 2)):
            assert esper.get_component(Position) == []
            USES[use](first)
            assert esper.get_component(Position) == [(1, Position(7, 9))]

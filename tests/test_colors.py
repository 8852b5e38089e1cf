import subprocess
import sys

import numpy as np
import pygame
import pytest
from screens import BLUE, RED, WHITE, block, box, drawn

from ecs_tiles import Color, DataError, TileMap, World, component, load_scene
from ecs_tiles.components import Bar, Label, Position, Sprite
from ecs_tiles.jit.stamps import stamp

ORANGE = 255, 165, 0
SPELLINGS = ["orange", " Orange", "#FFA500", "#ffa50080", "0xffa500", [*ORANGE], [*ORANGE, 9]]


@component(packed=True)
class Paint:
    color: Color = (0, 0, 0)


@pytest.mark.parametrize("given", [*SPELLINGS, pygame.Color(*ORANGE), np.array(ORANGE)])
def test_any_colour_field_takes_what_pygame_does(given):
    world = World(TileMap.blank(3, 3))
    sprite = Sprite(tint=given, color_key=given)
    unit = world.spawn(label={"color": given}, paint={"color": given}, sprite={"color_key": given})
    found = [sprite.tint, sprite.color_key, Bar("position.x", color=given).color]
    found += [world.get(unit, kind).color for kind in (Label, Paint)]
    assert [*found, world.get(unit, Sprite).color_key] == [ORANGE] * 6


def test_a_crowd_takes_one_colour_or_one_each():
    world = World(TileMap.blank(3, 3))
    for given, expected in [
        ("red", [RED] * 2),
        (pygame.Color("red"), [RED] * 2),
        (["red", pygame.Color("blue")], [RED, BLUE]),
        ([RED, BLUE], [RED, BLUE]),
        (np.array(["red", "blue"]), [RED, BLUE]),
    ]:
        units = world.spawn_many(count=2, sprite={"tint": given})
        assert [world.get(unit, Sprite).tint for unit in units] == expected


@pytest.mark.parametrize("given", ["orange", pygame.Color(*ORANGE), ORANGE])
def test_arrays_take_one_colour_for_all(given):
    world = World(TileMap.blank(3, 3))
    units = world.spawn_many(Sprite(), count=2)
    with world.arrays(Sprite) as (sprites,):
        sprites.tint = given
    assert [world.get(unit, Sprite).tint for unit in units] == [ORANGE] * 2


@pytest.mark.parametrize("given", ["redd", (1, 2), (0, 0, 256), None, 0.5])
def test_anything_else_is_refused(given):
    with pytest.raises((ValueError, TypeError), match=r"Sprite\.tint"):
        Sprite(tint=given)
    with pytest.raises(DataError, match=r"sprite\.tint"):
        World(TileMap.blank(3, 3)).spawn(sprite={"tint": given})


def test_a_map_of_characters_takes_names_and_has_its_picture_as_a_tileset(tmp_path):
    tiles = block(RED, (22, 10))
    tiles.fill(WHITE, (12, 0, 10, 10))
    pygame.image.save(tiles, tmp_path / "tiles.png")
    (tmp_path / "a.toml").write_text(
        '[map]\nrows = ".ab"\ntile_size = 10\ntileset = "tiles.png"\nspacing = 2\n'
        'legend = { "." = 0, a = { color = "orange" }, b = { color = [0, 0, 255] } }'
    )
    world = load_scene(tmp_path / "a.toml", view=(30, 10))
    world.map.set_tile("Detail", 0, 0, world.map.gid("tiles", 1))
    assert [box(drawn(world), color)[0] for color in (WHITE, ORANGE, BLUE)] == [0, 10, 20]
    world.map.tile_layer("Detail").tint = "orange"
    saved, world = world.snapshot(), load_scene(tmp_path / "a.toml", view=(30, 10))
    world.restore(saved)
    assert box(drawn(world), ORANGE) == (0, 0, 20, 10)


def test_a_path_in_code_is_as_forgiving_as_one_in_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "art").mkdir()
    pygame.image.save(block(RED), "art/hero.png")
    world = World(TileMap.blank(3, 3, tile_size=10), view=(30, 30))
    world.spawn(Sprite("Art\\Hero.PNG"), Position(10, 10))
    world.save("art/slot")
    world = World(TileMap.blank(3, 3, tile_size=10), view=(30, 30))
    world.load("Art\\Slot")
    assert box(drawn(world), RED) == (13, 9, 4, 6)


def test_another_process_knows_code_that_was_compiled_for_these_components():
    code = "from ecs_tiles import components as c; from ecs_tiles.jit.stamps import stamp\n"
    code += "print(stamp((c.Sprite, c.Label, c.Bar)))"
    theirs = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert theirs.splitlines()[-1] == stamp((Sprite, Label, Bar))

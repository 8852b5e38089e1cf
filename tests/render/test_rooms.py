"""A camera that shows one room at a time."""

import json
from itertools import pairwise
from pathlib import Path

import pytest

from ecs_tiles import Game, TileMap, World
from ecs_tiles.components import Controlled, Position, Script
from ecs_tiles.steps import Pan
from ecs_tiles.testing import press, until
from ecs_tiles.tools.check import find_faults

VIEW = 160, 96


@pytest.fixture
def world():
    """Three screens across and two down, of which the last column is half as wide."""
    world = World(TileMap.blank(25, 12, tile_size=16), VIEW)
    world.camera.follow(world.spawn(Controlled(60), at=(8, 2), name="hero"))
    world.camera.rooms = VIEW
    return world


def corner(game):
    camera = getattr(game, "world", game).camera
    return camera.x, camera.y


def test_it_stands_still_in_a_room_and_glides_to_the_next(world):
    hero, xs = world.get(world.find("hero"), Position), []
    world.input.press("right")
    until(world, lambda: hero.x + 8 >= 160)
    assert corner(world) == (0, 0)
    for _ in range(30):
        world.step()
        xs.append(world.camera.x)
    assert xs == sorted(xs) and xs[11] == pytest.approx(80) and xs[23:] == [160] * 7


def test_turning_back_in_the_doorway_makes_no_jump(world):
    xs = []
    for way, ticks in ("right", 34), ("left", 60):
        for _ in range(ticks):
            press(world, way)
            xs.append(world.camera.x)
    assert max(abs(a - b) for a, b in pairwise(xs)) < 11
    assert max(xs) > 80 and xs[-1] == 0


def test_a_teleport_cuts_and_a_short_room_is_centred(world):
    world.move_to(world.find("hero"), 23 * 16, 8 * 16)
    world.step()
    assert (world.camera.bounds, corner(world)) == ((320, 96, 80, 96), (280, 96))
    world.camera.rooms = None
    assert world.camera.bounds is None


@pytest.mark.parametrize("target", ["boss", (200, 120)])
def test_a_pan_goes_to_another_room_and_back(world, target):
    world.spawn(at=(12, 7), name="boss")
    world.spawn(Script([Pan(target, 1), Pan("hero", 1)]))
    world.step(30)
    assert corner(world) == pytest.approx((80, 48), abs=5)
    world.step(29)
    assert corner(world) == pytest.approx((160, 96), abs=1)
    world.step(62)
    assert corner(world) == (0, 0)


def test_a_save_in_mid_glide_resumes(world):
    press(world, "right", ticks=34)
    saved = world.snapshot()
    world.step(5)
    later = world.digest(), corner(world)
    world.camera.rooms = None
    world.restore(saved)
    world.step(5)
    assert (world.digest(), corner(world)) == later


def write_dungeon(*rooms, kind="Room"):
    objects = [
        {"id": number, "type": "room", "x": x, "y": 0, "width": width, "height": 96}
        for number, (x, width) in enumerate(rooms, 1)
    ]
    size = {"width": 40, "height": 6, "tilewidth": 16, "tileheight": 16}
    layers = [{"type": "objectgroup", "name": "Rooms", "objects": objects}]
    data = {**size, "orientation": "orthogonal", "tilesets": [], "layers": layers}
    Path("dungeon.tmj").write_text(json.dumps(data))
    hero = "spawn = [{ name = 'hero', at = [25, 2], controlled = {} }]"
    Path("dungeon.toml").write_text(f"map = 'dungeon.tmj'\ncamera.rooms = '{kind}'\n{hero}")
    Path("yard.toml").write_text("map.rows = ['..']")


def test_drawn_rooms_through_a_door_and_a_patch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_dungeon((0, 160), (320, 160))
    game = Game("dungeon.toml", VIEW)
    assert corner(game) == (320, 0)
    game.step()
    game.save("slot")
    for scene in ("yard.toml", "dungeon.toml"):
        game.go(scene, (1, 0))
        game.step()
    assert corner(game) == (0, 0)
    game.world.move_to(game.world.find("hero"), 232, 0)
    game.step()
    assert (game.world.camera.bounds, corner(game)) == (None, (160, 0))  # It is in no room.

    write_dungeon((0, 160), (350, 160))
    game = Game("dungeon.toml", VIEW)
    game.load("slot")
    game.step(30)
    assert corner(game) == (350, 0)


def test_bad_rooms_are_refused(world, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="Rooms are"):
        world.camera.rooms = 0, 10
    monkeypatch.chdir(tmp_path)
    write_dungeon((0, 160), kind="romo")
    [fault], _ = find_faults(Path("dungeon.toml"))
    assert fault.endswith('camera.rooms: no map object has the class "romo". Did you mean "room"?')


def test_bounds_that_rooms_would_overwrite_are_refused(world, tmp_path):
    with pytest.raises(ValueError, match="first make `rooms` None"):
        world.camera.bounds = 0, 0, 320, 96
    assert world.camera.bounds == (0, 0, *VIEW)

    scene = tmp_path / "scene.toml"
    scene.write_text('map.rows = ".."\ncamera = { rooms = [32, 32], bounds = [0, 0, 64, 32] }')
    assert find_faults(scene)[0] == (
        f"{scene}: camera.bounds: `rooms` sets the bounds. Give only one.",
    )


def test_a_save_follows_a_patch_from_rooms_to_bounds(tmp_path):
    scene = tmp_path / "scene.toml"
    text = 'map.rows = "...."\nspawn = [{ at = [0, 0], controlled = {} }]\ncamera.'
    scene.write_text(text + "rooms = [32, 32]")
    saved = Game(scene).snapshot()
    scene.write_text(text + "bounds = [0, 0, 96, 32]")
    (game := Game(scene)).restore(saved)
    assert (game.world.camera.rooms, game.world.camera.bounds) == (None, (0, 0, 96, 32))

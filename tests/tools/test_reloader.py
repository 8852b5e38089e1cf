import json
import os
from dataclasses import dataclass, field

import esper
import pygame
import pytest

from ecs_tiles import DataError, EnteredCell, Entity, Game, TileMap, World, component, load_scene
from ecs_tiles.components import (
    Body,
    Clip,
    GridCell,
    Identity,
    Position,
    TileStep,
    Velocity,
    Wander,
)
from ecs_tiles.systems import RenderSystem
from ecs_tiles.tools.reloader import Reloader
from ecs_tiles.world import engine_of


@component
class Vigour:
    now: int = 10
    most: int = 10
    boons: list[str] = field(default_factory=list)


@component
@dataclass(frozen=True)
class Rank:
    level: int = 1


@component
class Liege:
    lord: Entity = 0


UNITS = """
[hero]
controlled.speed = 60
body = {}
vigour = { now = 5, most = 5 }
[hen]
vigour = { now = 2, most = 2 }
rank.level = 1
"""
FARM = '''
units = "units.toml"
spawn = [
    { type = "hero", at = [0, 0], vigour.most = 5 },
    { type = "hen", at = [1, 1] },
    { type = "hen", at = [2, 1] },
]
[map]
tile_size = 10
legend = { "~" = { color = "#0000ff", solid = "water" }, "." = { color = "#00ff00" } }
rows = """
....
...#
"""
'''


def edit(name, old, new):
    with open(name) as file:  # noqa: PTH123
        text = file.read()
    assert old in text
    write(name, text.replace(old, new))


def write(name, text):
    """As careful editors save: to another file, which is then renamed."""
    with open("saving", "w") as file:  # noqa: PTH123
        file.write(text)
    os.replace("saving", name)  # noqa: PTH105


def paint(name, color, size=(10, 10)):
    picture = pygame.Surface(size)
    picture.fill(color)
    pygame.image.save(picture, name)


def color_at(world, x, y):
    world.draw(screen := pygame.Surface(world.camera.view))
    return tuple(screen.get_at([int(n) for n in world.camera.world_to_screen(x, y)]))[:3]


def cast(world):
    return [(who.type, at.col, at.row) for _, (who, at) in world.query(Identity, GridCell)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("units.toml", UNITS)
    write("farm.toml", FARM)
    return tmp_path


@pytest.fixture
def world():
    with load_scene("farm.toml", view=(100, 100)) as world:
        yield world


@pytest.fixture
def reloader(world):
    return Reloader(world)


def test_unchanged_files_change_nothing(world, reloader):
    world.spawn("hen", Wander(), at=(0, 1))
    world.step(20)
    before = world.digest()
    assert not reloader.is_stale()
    reloader.reload()
    assert world.digest() == before
    assert esper.current_world == engine_of(world).entities.context.name


def test_a_field_takes_its_new_value_unless_play_or_its_spawn_has_set_it(world, reloader):
    chick = world.spawn("hen", at=(0, 1))
    world.get(2, Vigour).now = 1
    edit("units.toml", "now = 2, most = 2", "now = 7, most = 8, boons = ['luck']")
    edit("units.toml", "now = 5, most = 5", "now = 6, most = 9")
    edit("units.toml", "level = 1", "level = 4")
    assert reloader.is_stale()
    reloader.reload()
    assert world.get(1, Vigour) == Vigour(6, 5)
    assert world.get(2, Vigour) == Vigour(1, 8, ["luck"])
    assert world.get(3, Vigour) == world.get(chick, Vigour) == Vigour(7, 8, ["luck"])
    assert world.get(chick, Rank) == Rank(4)
    assert world.get(world.spawn("hen"), Vigour).boons is not world.get(chick, Vigour).boons
    assert not reloader.is_stale()


def test_what_post_init_works_out_follows_and_is_not_worked_out_twice(world):
    @component
    @dataclass(frozen=True)
    class Lance:
        reach: int = 1
        damage: int = 1
        price: int = field(init=False)

        def __post_init__(self):
            object.__setattr__(self, "reach", 32 * self.reach)
            object.__setattr__(self, "price", 10 * self.damage)

    edit("units.toml", "[hen]", "[hen]\nlance.damage = 1")
    (reloader := Reloader(world)).reload()
    edit("units.toml", "damage = 1", "damage = 2")
    reloader.reload()
    assert vars(world.get(2, Lance)) == {"reach": 32, "damage": 2, "price": 20}


def test_a_tile_step_under_way_ends_on_a_cell_of_the_new_size(world, reloader):
    world.add(2, TileStep(), Velocity(-10, 0))
    world.step(5)
    edit("farm.toml", "tile_size = 10", "tile_size = 16")
    reloader.reload()
    assert world.get(2, Position) == Position(16, 16)


def test_a_snapshot_from_before_a_reload_follows_it(world, reloader):
    chick = world.spawn("hen", at=(0, 1))
    moment = world.snapshot()
    edit("units.toml", "[hen]", "[duck]")
    edit("farm.toml", '"hen"', '"duck"')
    reloader.reload()
    world.restore(moment)
    assert (cast(world)[0], cast(world)[2:]) == (("hero", 0, 0), [("duck", 1, 1), ("duck", 2, 1)])
    assert world.get(chick, Identity).type == "hen"


def test_components_come_and_go_with_the_type_but_those_that_play_removed_stay_off(world, reloader):
    world.remove(2, Vigour)
    edit("units.toml", "rank.level = 1", "wander.speed = 3")
    reloader.reload()
    assert [world.has(2, kind) for kind in (Vigour, Rank, Wander, Velocity)] == [0, 0, 1, 1]


def test_spawns_come_and_go_and_the_despawned_stay_gone(world, reloader):
    world.despawn(2)
    edit("units.toml", "[hen]", "[fox]\n[hen]")
    edit("farm.toml", "spawn = [", 'spawn = [{ type = "fox", at = [3, 0] },')
    reloader.reload()
    assert cast(world) == [("hero", 0, 0), ("hen", 2, 1), ("fox", 3, 0)]
    edit("farm.toml", '{ type = "hen", at = [2, 1] },', "")
    reloader.reload()
    assert cast(world) == [("hero", 0, 0), ("fox", 3, 0)]


def test_moving_a_spawn_moves_only_a_unit_that_still_stands_there(world, reloader):
    world.move_to(2, 0, 10)
    edit("farm.toml", "[1, 1]", "[1, 0]")
    edit("farm.toml", "[2, 1]", "[2, 0]")
    reloader.reload()
    assert cast(world) == [("hero", 0, 0), ("hen", 0, 1), ("hen", 2, 0)]


def test_the_map_changes_but_for_what_play_has_edited(world, reloader):
    solid = world.map.solid
    solid[1, 3] = False
    world.map.set_obstacle(0, 1, "lava")
    world.map.set_tile("Ground", 2, 0, 0)
    edit("farm.toml", "....\n", ".~~.\n")
    for _ in range(2):
        reloader.reload()
        assert solid.tolist() == [[0, 1, 0, 0], [1, 0, 0, 0]]
        assert world.map.blocked(["ground", "lava"]).tolist() == [[0, 1, 0, 0], [0, 0, 0, 0]]
        assert [color_at(world, x, 5) for x in (15, 25)] == [(0, 0, 255), (0, 0, 0)]
    world.input.press("right")
    world.step(30)
    assert world.get(1, GridCell).col == 0


def test_a_map_can_grow_and_change_its_tile_size(world, reloader):
    entered, ticks = [], []
    world.on(EnteredCell, lambda event: entered.append(event.cell))
    world.add_system(lambda world, dt: ticks.append(dt))
    render = world.system(RenderSystem)
    render.order = "array"
    world.move_to(1, 10, 0)
    world.step()
    entered.clear()
    edit("farm.toml", "....\n...#\n", "......\n...#..\n......\n")
    edit("farm.toml", "tile_size = 10", "tile_size = 16")
    reloader.reload()
    assert cast(world) == [("hero", 1, 0), ("hen", 1, 1), ("hen", 2, 1)]
    assert world.get(1, Position) == Position(16, 0)
    world.send(1, (5, 0))
    world.step(120)
    assert entered == [(2, 0), (3, 0), (4, 0), (5, 0)]
    assert (len(ticks), world.system(RenderSystem), render.order) == (121, render, "array")
    assert color_at(world, 90, 40) == (0, 255, 0)


def test_a_layer_that_code_has_added_stays(world, reloader):
    paint("snow.png", "white")
    world.add_layer("Snow", "snow.png", [[-1, -1, -1, 0], [-1] * 4])
    edit("farm.toml", "....\n", "~....\n")
    edit("farm.toml", "legend = {", 'legend = { "x" = { color = "#000000" },')
    reloader.reload()
    assert [color_at(world, x, 5) for x in (5, 35)] == [(0, 0, 255), (255, 255, 255)]


def test_a_map_can_shrink_under_walking_units(world, reloader):
    world.add(3, Wander(), Body())
    world.send(2, (3, 0))
    world.step(3)
    edit("farm.toml", "....\n...#\n", "...\n...\n")
    reloader.reload()
    world.step(120)
    assert all(at.x <= 20 for _, (at,) in world.query(Position))
    assert sorted(e for c in range(3) for r in range(2) for e in world.grid.at(c, r)) == [1, 2, 3]


def test_the_scene_s_camera_and_keys(world, reloader):
    edit("farm.toml", "spawn = [", 'camera.zoom = 2\ninput.jump = ["space"]\nspawn = [')
    reloader.reload()
    assert (world.camera.zoom, world.input.bindings["jump"]) == (2, ("space",))


def test_a_fault_anywhere_leaves_everything_as_it_was(world, reloader):
    before = world.digest()
    edit("units.toml", "most = 2", "most = 3")
    edit("farm.toml", "[2, 1]", "[2, 9]")
    with pytest.raises(DataError, match="off the map"):
        reloader.reload()
    assert world.digest() == before
    assert not reloader.is_stale()
    edit("farm.toml", "[2, 9]", "[2, 1]")
    reloader.reload()
    assert world.get(2, Vigour).most == 3


def test_a_picture_that_is_missing_then_half_written_then_whole(world, reloader, folder):
    (folder / "art").mkdir()
    edit("units.toml", "[hen]", '[hen]\nsprite.sheet = "art/hen.png"')
    with pytest.raises(DataError, match='no "hen'):
        reloader.reload()
    assert folder / "art" in reloader.files
    paint(picture := folder / "art" / "hen.png", "red")
    reloader.reload()
    assert color_at(world, 15, 12) == (255, 0, 0)
    picture.write_bytes(picture.read_bytes()[:40])
    assert reloader.is_stale()
    with pytest.raises(DataError, match=r"hen\.png"):
        reloader.reload()
    assert color_at(world, 15, 12) == (255, 0, 0)
    paint(picture, "white", (10, 14))
    reloader.reload()
    assert color_at(world, 15, 2) == (255, 255, 255)


def test_a_clip_that_is_taken_out_of_its_sheet_stops(world, reloader):
    paint("hen.png", "red")
    edit("units.toml", "[hen]", '[hen]\nsprite = { sheet = "hen.png", clips.peck.frames = [0] }')
    reloader.reload()
    world.add(2, Clip("peck", loop=True))
    edit("units.toml", "peck", "cluck")
    reloader.reload()
    world.step()
    assert not world.has(2, Clip)


def test_an_aseprite_export_and_its_picture(folder):
    frame = {"frame": {"x": 0, "y": 0, "w": 10, "h": 10}, "duration": 100}
    write("hen.json", json.dumps({"frames": [frame], "meta": {"image": "hen.png"}}))
    paint("hen.png", "red")
    edit("units.toml", "[hen]", '[hen]\nsprite.sheet = "hen.json"')
    with load_scene("farm.toml", view=(100, 100)) as world:
        reloader = Reloader(world)
        assert color_at(world, 15, 6) == (255, 0, 0)
        assert folder / "hen.png" in reloader.files
        edit("hen.json", '"h": 10', '"h": 5')
        reloader.reload()
        assert [color_at(world, 15, y) for y in (6, 12)] == [(0, 255, 0), (255, 0, 0)]


def test_a_tiled_map_its_tileset_and_objects_that_refer_to_one_another():
    paint("tiles.png", "blue")
    write("t.tsx", '<tileset tilewidth="10" tileheight="10"><image source="tiles.png"/></tileset>')
    write(
        "map.tmx",
        '<map orientation="orthogonal" width="3" height="1" tilewidth="10" tileheight="10">'
        '<tileset firstgid="1" source="t.tsx"/>'
        '<layer name="Ground" width="3" height="1"><data encoding="csv">1,1,0</data></layer>'
        '<objectgroup name="Units"><object id="7" type="hen" x="5" y="5"/>'
        '<object id="8" type="fox" x="15" y="5"/></objectgroup></map>',
    )
    write("farm.toml", 'map = "map.tmx"\nunits = "units.toml"')
    with load_scene("farm.toml", view=(100, 100)) as world:
        reloader = Reloader(world)
        world.map.set_tile("Ground", 2, 0, 1)
        world.spawn()
        paint("tiles.png", "red")
        edit("units.toml", "[hen]", "[fox]\n[hen]")
        edit("map.tmx", 'firstgid="1"', 'firstgid="5"')
        edit("map.tmx", "1,1,0", "0,5,0")
        lord = '<properties><property name="liege.lord" type="object" value="8"/></properties>'
        edit("map.tmx", 'x="5" y="5"/>', f'x="5" y="5">{lord}</object>')
        reloader.reload()
        assert cast(world) == [("hen", 0, 0), ("fox", 1, 0)]
        assert world.get(1, Liege).lord == world.find("fox") == 3
        assert [color_at(world, x, 5)[0] for x in (5, 15, 25)] == [0, 255, 255]


def test_every_visited_scene_and_the_traveller():
    write("coop.toml", 'units = "units.toml"\nmap.rows = ".."\nspawn = {type = "hen", at = [1, 0]}')
    with Game("farm.toml") as game:
        reloader, farm = Reloader(game), game.world
        game.go("coop.toml", (0, 0))
        game.step()
        assert reloader.notice_scenes()
        edit("units.toml", "most = 2", "most = 3")
        edit("units.toml", "now = 5, most = 5", "now = 6, most = 9")
        reloader.reload()
        coop = game.world
        assert esper.current_world == engine_of(coop).entities.context.name
        assert farm.get(2, Vigour).most == coop.get(coop.find("hen"), Vigour).most == 3
        assert coop.get(coop.find("hero"), Vigour) == Vigour(6, 5)
        assert [kind for kind, _, _ in cast(farm)] == ["hen", "hen"]


def test_a_world_made_in_code_follows_a_folder_of_unit_files(folder):
    (folder / "units").mkdir()
    write("units/hen.toml", "[hen]\nrank.level = 1")
    with World(TileMap.blank(3, 3)) as world:
        world.load_units("units")
        hen, reloader = world.spawn("hen"), Reloader(world)
        write("units/fox.toml", "[fox]")
        edit("units/hen.toml", "1", "2")
        reloader.reload()
        assert (world.get(hen, Rank).level, sorted(engine_of(world).unit_types)) == (
            2,
            ["fox", "hen"],
        )

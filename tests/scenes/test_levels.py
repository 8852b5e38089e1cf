"""Levels as scenes: their names, units and doors, walking between them, saves and tools."""

import json
import ntpath
import os
from pathlib import Path

import numpy as np
import pygame
import pytest
from ldtk_files import entities, entity, int_grid, level, painted, reference, tile, write_project

from ecs_tiles import DataError, EnteredScene, Game, load_scene
from ecs_tiles.components import Chase, Controlled, Door, GridCell, Patrol, Position, Wander
from ecs_tiles.render import transforms
from ecs_tiles.saves.replay import Recorder
from ecs_tiles.tools.check import find_faults
from ecs_tiles.tools.cli import main
from ecs_tiles.tools.reloader import Reloader

UNITS = """
hero = { body = {}, controlled = { speed = 60 } }
hen = { wander = { speed = 0 } }
"""
OPEN = "0000 0000 0000"


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def room(name, at, *units, walls=OPEN, look=1):
    ground = painted("Ground", *(tile(look, x, y) for x in range(0, 32, 8) for y in (0, 8, 16)))
    return level(name, ground, int_grid("Walls", walls), entities(*units), at=at)


def write(*levels, scene="", units=UNITS):
    write_project(Path("world.ldtk"), *levels)
    Path("units.toml").write_text(units)
    Path("game.toml").write_text(
        f'map = "world.ldtk"\nunits = "units.toml"\nsolid = "Walls"\n{scene}'
    )


def two_rooms(*in_cave, walls=OPEN, hall=(), **more):
    """The cave is east of the hall, and a cell lower. The hero is in the hall's middle row."""
    cave = room("Cave", (32, 8), *in_cave, walls=walls, look=2)
    write(cave, room("Hall", (0, 0), entity("Hero", 8, 8), *hall), **more)


def walk(game, key, most=90):
    """Hold a key until the scene changes. Gives the scene and the hero's Position."""
    scene = game.scene
    game.input.press(key)
    for _ in range(most):
        game.step()
        if game.scene != scene:
            break
    game.input.release(key)
    at = game.world.get(game.world.find("hero"), Position)
    return game.scene, (at.x, at.y)


def test_without_a_level_it_is_the_one_with_the_player_or_else_the_first():
    two_rooms()
    Path("cave.toml").write_text('map = "world.ldtk#cave"\nunits = "units.toml"')
    scenes = [
        Game(name).scene for name in ("game.toml", "GAME.toml#cave", "world.ldtk", "cave.toml")
    ]
    assert scenes == ["game.toml#Hall", "game.toml#Cave", "world.ldtk#Cave", "cave.toml#Cave"]


def test_only_a_map_with_levels_takes_a_level():
    Path("yard.toml").write_text('map.rows = "..."')
    with pytest.raises(DataError, match=r'yard\.toml: there is no level "Cave"\. Only an LDtk'):
        load_scene("yard.toml#Cave")


def test_fields_override_a_units_type():
    points = "Array<Point>", [{"cx": 0, "cy": 0}, {"cx": 3, "cy": 2}]
    fields = {"Wander_Speed": ("Int", 7), "wander_radius": ("Float", None), "patrol_route": points}
    guard = entity(
        "Hen", 16, 8, name=("String", "Guard"), chase_target=reference("b", "A"), **fields
    )
    plain = entity("Hen", 0, 0, iid="b", patrol=("Array<Point>", []), body_odour=("Int", 1))
    write(room("A", (0, 0), guard, plain))
    world = load_scene("game.toml")
    guard, (plain,) = world.find("Guard"), world.grid.at(0, 0)
    assert world.grid.at(2, 1) == [guard]
    assert world.get(guard, Wander).speed == 7
    assert world.get(guard, Patrol).route == ((0, 0), (3, 2))
    assert world.get(guard, Chase).target == plain
    assert not world.has(plain, Patrol)


def test_a_misspelled_field_is_a_fault_at_its_entity():
    write(room("A", (0, 0), entity("Hen", 16, 8, wander_sped=("Int", 7))))
    with pytest.raises(DataError, match=r'ldtk#A: layer "Entities": Hen at 16, 8 px.*"speed"'):
        load_scene("game.toml")


@pytest.mark.parametrize("extra", ["", "tile_step = {}, "])
@pytest.mark.parametrize(
    ("key", "back", "at", "arrival", "home"),
    [
        ("right", "left", (32, 8), (0, 0), (24, 8)),
        ("left", "right", (-32, -8), (24, 16), (0, 8)),
        ("down", "up", (-16, 24), (24, 0), (8, 16)),
        ("up", "down", (8, -24), (0, 16), (8, 0)),
    ],
)
def test_walking_off_an_edge_and_back(key, back, at, arrival, home, extra):
    rooms = room("Hall", (0, 0), entity("Hero", 8, 8)), room("Cave", at, entity("Hero", 16, 8))
    write(*rooms, units=UNITS.replace("body", f"{extra}body"))
    game, events = Game("game.toml"), []
    game.on(EnteredScene, events.append)
    hall = game.world
    assert walk(game, key) == ("game.toml#Cave", arrival)
    assert len(list(game.world.query(Controlled))) == 1
    assert walk(game, back) == ("game.toml#Hall", home)
    assert game.world is hall
    assert [event.first_visit for event in events] == [True, False]


def test_a_step_that_ends_on_the_edge_does_not_cross_it():
    two_rooms(units=UNITS.replace("body", "tile_step = {}, body"))
    game = Game("game.toml")
    assert walk(game, "right", most=16) == ("game.toml#Hall", (24, 8))
    game.step(9)
    assert walk(game, "right", most=1) == ("game.toml#Cave", (0, 0))


@pytest.mark.parametrize("moves", ["", "tile_step = {}, "])
@pytest.mark.parametrize("shape", ["cell", "box", "round"])
@pytest.mark.parametrize(
    ("size", "walls", "passes"),
    [
        (6, "1000 0000 1000", True),
        (6, "0000 1000 0000", False),
        (6, "0100 0100 0100", True),
        (16, "1000 0000 1000", False),
        (24, "0000 0000 1000", False),
        (24, "0000 0000 0000", True),
    ],
)
def test_a_body_passes_an_edge_only_if_all_of_it_fits(size, walls, passes, shape, moves):
    body = f'{moves}body = {{ size = [{size}, {size}], shape = "{shape}" }}'
    rooms = room("Hall", (0, 0), entity("Hero", 8, 8)), room("Cave", (32, 0), walls=walls)
    write(*rooms, units=UNITS.replace("body = {}", body))
    game = Game("game.toml")
    assert (walk(game, "right")[0] == "game.toml#Cave") == passes
    if passes:
        assert walk(game, "left") == ("game.toml#Hall", (24, 8))


@pytest.mark.parametrize(
    ("lower", "moves", "arrival"),
    [(2, "", (0, 7)), (3, "", (0, 7)), (4, "", None), (3, "tile_step = {}, ", (0, 8))],
)
def test_a_player_who_grazes_a_gap_is_lined_up_with_it(lower, moves, arrival):
    # A 6 px box fits the gap at y = 7 to 9. Corners ease it by a quarter of a tile, which is 2.
    cave = room("Cave", (32, lower), walls="1000 0000 1000")
    hall = room("Hall", (0, 0), entity("Hero", 8, 8))
    write(hall, cave, units=UNITS.replace("body", f"{moves}body"))
    expected = ("game.toml#Cave", arrival) if arrival else ("game.toml#Hall", (24, 8))
    assert walk(Game("game.toml"), "right") == expected


@pytest.mark.parametrize("moves", ["", "tile_step = {}, "])
def test_a_key_toward_the_edge_crosses_it_while_another_is_held(moves):
    hall, cave = room("Hall", (0, 0), entity("Hero", 24, 0)), room("Cave", (32, 0))
    write(hall, cave, units=UNITS.replace("body", f"{moves}body"))
    game = Game("game.toml")
    game.input.press("down")
    game.step()
    assert walk(game, "right", most=1)[0] == "game.toml#Cave"


def test_levels_that_meet_at_a_corner_or_have_a_gap_between_them_do_not_adjoin():
    hall = room("Hall", (0, 0), entity("Hero", 24, 16))
    write(hall, room("Corner", (32, 24)), room("Apart", (33, 0)))
    game = Game("game.toml")
    game.input.press("down")
    assert walk(game, "right") == ("game.toml#Hall", (24, 16))


@pytest.mark.parametrize(
    ("here", "there", "passes"),
    [
        ("", "", True),
        ('<object x="15" y="0" width="1" height="16"/>', "", False),
        ("", '<object x="0" y="0" width="1" height="16"/>', False),
        ("", '<object x="15" y="0" width="1" height="16"/>', True),
        ("", "right", True),
        ("", "left", False),
    ],
)
def test_thin_fences_and_one_way_tiles_at_an_edge_count(here, there, passes):
    def write_map(name, contents, hero=""):
        extra = f"<objectgroup>{contents}</objectgroup>"
        if contents.isalpha():
            extra = f'<properties><property name="one_way" value="{contents}"/></properties>'
        Path(name).write_text(
            f"""<map width="1" height="1" tilewidth="16" tileheight="16">
              <tileset firstgid="1" name="land" tilewidth="16" tileheight="16">
                <image source="land.png"/><tile id="0">{extra}</tile>
              </tileset>
              <layer name="Ground"><data encoding="csv">1</data></layer>
              <objectgroup name="Walls">{hero}</objectgroup>
            </map>"""
        )

    write(room("Unused", (0, 0)))
    write_map("0_0.tmx", here, '<object class="hero" x="8" y="8"><point/></object>')
    write_map("1_0.tmx", there)
    pattern = {"regexp": r"(\d)_(\d)", "multiplierX": 16, "multiplierY": 16}
    Path("all.world").write_text(json.dumps({"patterns": [pattern]}))
    Path("game.toml").write_text('map = "all.world"\nunits = "units.toml"')
    assert walk(Game("game.toml"), "right") == (f"game.toml#{int(passes)}_0.tmx", (0, 0))


@pytest.mark.parametrize(
    "field",
    [reference("gate", "Hall"), reference("far", "Cave"), ("Int", 3), ("LocalEnum.Colour", "Red")],
)
def test_a_field_that_is_just_called_door_is_the_games_own(field):
    things = entity("Lever", 0, 0, door=field), entity("Gate", 16, 0, iid="gate")
    two_rooms(entity("Gate", 0, 0, iid="far"), hall=things)
    world = load_scene("game.toml")
    assert not list(world.query(Door))
    assert world.map.object("Lever").properties["door"]


def test_unset_items_and_a_tile_called_sprite_override_nothing():
    route = "Array<Point>", [{"cx": 1, "cy": 2}, None, {"cx": 3, "cy": 2}]
    icon = "Tile", {"tilesetUid": 1, "x": 0, "y": 0, "w": 8, "h": 8}
    write(room("A", (0, 0), entity("Hen", 0, 0, patrol=route, sprite=icon)))
    world = load_scene("game.toml")
    assert world.get(world.find("hen"), Patrol).route == ((1, 2), (3, 2))


def test_only_the_level_where_play_begins_needs_the_unit_that_the_camera_follows():
    two_rooms(scene='camera.follow = "hero"')
    assert load_scene("game.toml#Cave").camera.target is None
    two_rooms(scene='camera.follow = "heor"')
    with pytest.raises(DataError, match=r"camera\.follow"):
        load_scene("game.toml")


def test_check_takes_a_large_player_through_a_gap_of_just_its_size():
    hall = room("Hall", (0, 0), entity("Hero", 4, 4), walls="0000 0000 1111")
    door = entity(
        "Hatch", 8, 8, door_scene=("String", "#Hall"), door_arrive=("Point", {"cx": 1, "cy": 2})
    )
    units = UNITS.replace("body = {}", "body.size = [16, 16]")
    # The door's fault is found only if the player gets to it.
    for walls, faults in ("0000 0000 1111", 1), ("1000 0000 1111", 0):
        write(hall, room("Cave", (32, 0), door, walls=walls), units=units)
        assert sum("which is solid" in f for f in find_faults(Path("game.toml"))[0]) == faults


def test_a_replay_crosses_edges_as_the_recording_did(capsys):
    two_rooms()
    game = Game("game.toml#Hall")
    with Recorder(game, "walk.replay"):
        assert walk(game, "right")[0] == "game.toml#Cave"
        assert walk(game, "left")[0] == "game.toml#Hall"
    assert main(["run", "game.toml#Hall", "--headless", "--replay", "walk.replay"]) == 0
    assert "all as recorded" in capsys.readouterr().out


def test_a_faulty_level_is_raised_only_when_the_player_would_enter_it():
    two_rooms(walls="0")
    game = Game("game.toml")
    assert walk(game, "right", most=16) == ("game.toml#Hall", (24, 8))
    with pytest.raises(DataError, match=r'world\.ldtk#Cave: layer "Walls": has 1 values'):
        walk(game, "right", most=1)


def test_a_wall_behind_the_edge_stops_the_player_as_no_level_does():
    two_rooms(walls="1000 0000 0000")
    game, opened = Game("game.toml"), []
    game.every_scene(opened.append)
    assert walk(game, "right") == ("game.toml#Hall", (24, 8))
    assert walk(game, "up") == walk(game, "right") == ("game.toml#Hall", (24, 0))
    assert opened == [game.world]
    walk(game, "down")
    assert walk(game, "right") == ("game.toml#Cave", (0, 8))


@pytest.mark.parametrize(
    "fields",
    [
        {"door_arrive": reference("stairs", "Cave")},
        {"door_scene": ("String", "#cave"), "door_arrive": ("String", "Stairs")},
        {"door_scene": ("String", "game.toml#Cave"), "door_arrive": ("Point", {"cx": 2, "cy": 2})},
    ],
)
def test_a_door_leads_to_a_level(fields):
    two_rooms(entity("Stairs", 16, 16, iid="stairs"), hall=[entity("Hatch", 8, 16, **fields)])
    assert find_faults(Path("game.toml")) == ((), 2)
    game = Game("game.toml")
    game.restore(game.snapshot())
    assert walk(game, "down") == ("game.toml#Cave", (16, 16))


def test_a_scenes_own_spawns_are_each_in_one_level():
    spawns = '{ type = "hero", at = [3, 1] }, { name = "a" }, { name = "b", level = "cave" }'
    write(room("Hall", (0, 0)), room("Cave", (32, 0)), scene=f"spawn = [{spawns}]")
    game = Game("game.toml#Cave")
    assert len(list(game.world.query(Position))) == 2 and game.world.find("b")
    assert walk(game, "left") == ("game.toml#Hall", (24, 8))
    assert len(list(game.world.query(Position))) == 2 and game.world.find("a")


def test_a_tiled_world_whose_maps_have_different_tiles_and_layers():
    hero = '<object class="hero" x="8" y="24"><point/></object>'
    hero = f'<objectgroup name="Walls">{hero}</objectgroup>'
    Path("maps").mkdir()
    Path("maps/cave.tmx").write_text('<map width="9" height="9" tilewidth="8" tileheight="8"/>')
    Path("hall.tmx").write_text(
        f'<map width="2" height="2" tilewidth="16" tileheight="16">{hero}</map>'
    )
    maps = [{"fileName": "maps/cave.tmx", "x": 32, "y": -10}, {"fileName": "hall.tmx"}]
    Path("all.world").write_text(json.dumps({"maps": maps}))
    Path("units.toml").write_text(UNITS)
    Path("game.toml").write_text('map = "all.world"\nunits = "units.toml"\nsolid = "Walls"')
    game = Game("game.toml")
    assert game.scene == "game.toml#hall.tmx"
    assert walk(game, "right") == ("game.toml#cave.tmx", (0, 30))  # Its feet stay at y = 24.
    assert load_scene("all.world#maps/cave.tmx").map.width == 9
    Path("game.toml").write_text('map = "all.world"\nsolid = "Wals"')
    with pytest.raises(DataError, match='there is no layer "Wals"'):
        load_scene("game.toml")


def test_a_save_resumes_in_its_level_and_follows_the_project():
    two_rooms(entity("Hen", 8, 8), entity("Hen", 16, 8))
    game = Game("game.toml")
    walk(game, "right")
    game.world.despawn(game.world.grid.at(2, 1))
    game.step()
    game.save("slot")
    again = Game("game.toml")
    again.load("slot")
    assert walk(again, "left") == walk(game, "left")
    assert again.digest() == game.digest()

    two_rooms(entity("Hen", 24, 16), entity("Hen", 16, 8))
    again = Game("game.toml")
    again.load("slot")
    assert [(at.col, at.row) for _, (at, _) in again.world.query(GridCell, Wander)] == [(3, 2)]


def test_a_renamed_level_or_scene_file_needs_a_migration():
    two_rooms()
    game = Game("game.toml")
    walk(game, "right")
    game.save("slot")
    Path("world.ldtk").write_text(Path("world.ldtk").read_text().replace("Cave", "Pit"))
    with pytest.raises(DataError, match=r'rename\("game\.toml#Cave"'):
        Game("game.toml").load("slot")

    def renamed(save):
        save.rename("game.toml#Cave", "game.toml#Pit")
        save.rename("game.toml", "main.toml")

    Path("game.toml").rename("main.toml")
    game = Game("main.toml", migrations=[renamed])
    game.load("slot")
    assert game.scene == "main.toml#Pit"
    assert walk(game, "left") == ("main.toml#Hall", (24, 8))


def test_hot_reload_follows_a_levels_walls_and_its_place():
    two_rooms()
    game = Game("game.toml")
    walk(game, "right")
    reloader = Reloader(game)
    assert not reloader.is_stale()
    write(
        room("Cave", (32, -8), walls="0001 0000 0000"), room("Hall", (0, 0), entity("Hero", 8, 8))
    )
    assert reloader.is_stale()
    reloader.reload()
    assert game.world.map.solid[0].tolist() == [False, False, False, True]
    assert walk(game, "left") == ("game.toml#Cave", (0, 0))
    walk(game, "down")
    assert walk(game, "left") == ("game.toml#Hall", (24, 8))


def test_check_reads_every_level_and_walks_across_edges():
    # The hall's top right corner can be reached only through the cave.
    hall = room("Hall", (0, 0), entity("Hero", 0, 16), entity("Hen", 24, 0), walls="1110 1111 0000")
    write(hall, room("Cave", (32, 0)))
    assert find_faults(Path("game.toml")) == ((), 2)
    door = entity("Hatch", 0, 0, door_scene=("String", "#Pit"))
    write(hall, room("Cave", (32, 0), walls="1000 0000 0000"), room("Far", (99, 99), door))
    (lost, cut_off), scenes = find_faults(Path("game.toml#Hall"))
    assert "world.ldtk#Far" in lost and 'there is no level "Pit"' in lost
    assert "world.ldtk#Hall: cell (3, 0): the player cannot reach" in cut_off
    assert scenes == 3


def test_render_and_run_take_a_level():
    two_rooms()
    for name, red in ("world.ldtk#Hall", 50), ("game.toml#Cave", 80), ("game.toml", 50):
        assert main(["render", name, "-o", "out.png"]) == 0
        assert pygame.image.load("out.png").get_at((31, 23)).r == red
    assert (
        main(["run", "game.toml#Cave", "--headless", "--frames", "1", "--screenshot", "a.png"]) == 0
    )
    assert 80 in pygame.surfarray.array_red(pygame.image.load("a.png"))


def test_scenes_share_pictures_yet_each_draws_as_it_does_alone(monkeypatch):
    two_rooms(
        entity("Hen", 16, 8),
        units=f"{UNITS}\n".replace("wander", 'sprite.sheet = "land.png", wander'),
    )
    decoded, real = [], transforms.load
    monkeypatch.setattr(
        transforms, "load", lambda picture: decoded.append(picture) or real(picture)
    )

    def drawn(world):
        world.camera.mode, world.camera.x, world.camera.y = "drag", 0, 0
        world.draw(screen := pygame.Surface((32, 24)))
        return pygame.surfarray.array3d(screen)

    game = Game("game.toml", view=(32, 24))
    hall, first = game.world, drawn(game.world)
    walk(game, "right")
    cave = drawn(game.world)
    assert len(decoded) == 1
    assert np.array_equal(drawn(hall), first) and not np.array_equal(cave, first)
    assert np.array_equal(cave, drawn(load_scene("game.toml#Cave", view=(32, 24))))


def test_a_scene_on_another_drive_goes_by_its_full_path(tmp_path, monkeypatch):
    def relpath(path, start):
        return (
            ntpath.relpath("D:/far.toml", "C:/game")
            if "far" in Path(path).name
            else real(path, start)
        )

    Path("near.toml").write_text('map.rows = ".."\nspawn = [{ controlled = {} }]')
    Path("far.toml").write_text('map.rows = "..."\nspawn = [{ door.scene = "far.toml" }]')
    real = os.path.relpath
    monkeypatch.setattr(os.path, "relpath", relpath)
    game = Game("near.toml")
    game.go(tmp_path / "far.toml", (2, 0))
    game.step()
    again = Game("near.toml")
    again.restore(game.snapshot())
    assert again.scene == (tmp_path / "far.toml").as_posix()


def test_a_child_that_refers_to_the_hero_crosses_an_edge_with_it():
    hen = entity("Hen", 0, 0, attached_parent=reference("Hero-8-8", "Hall"))
    two_rooms(hall=[hen], units=UNITS.replace("wander", "attached.offset = [0, 3], wander"))
    game = Game("game.toml")
    for key in "right", "left":
        _, (x, y) = walk(game, key)
        assert game.world.get(game.world.find("hen"), Position) == Position(x, y + 3)


def test_a_level_named_without_its_mark_is_told_how():
    two_rooms()
    with pytest.raises(DataError, match='Write "#cave"'):
        Game("game.toml").go("cave")

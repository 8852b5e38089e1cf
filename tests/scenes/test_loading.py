import json

import pygame
import pytest

from ecs_tiles import DataError, load_scene
from ecs_tiles.components import Body, Direction, Door, Facing, GridCell, Identity, Position

UNITS = "[hero]\ncontrolled = {}\nbody = {}\n[hen]\nbody = { size = [4, 4] }\n"
SCENE = '''
units = ["units.toml"]
input = { jump = ["Space"] }
camera = { follow = "hero", zoom = 2 }

[map]
tile_size = 10
tileset = "Art/tiles.png"
rows = """
    ####
    #@~h
    """
legend."." = 0
legend."~" = { tile = [1, 0], seconds = 0.5, solid = "water" }
legend."@" = { spawn = "hero" }
legend.h = { spawn = "hen" }

[[spawn]]
type = "hen"
name = "Speckle"
at = [1, 0]
body = { blocks = false }
'''


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "mes scènes"
    (folder / "Art").mkdir(parents=True)
    tiles = pygame.Surface((20, 10))
    tiles.fill("green")
    tiles.fill("blue", (10, 0, 10, 10))
    pygame.image.save(tiles, folder / "Art" / "tiles.png")
    (folder / "units.toml").write_text(UNITS)
    return folder


def load(folder, text, **options):
    (folder / "scene.toml").write_bytes(text.encode())
    return load_scene(folder / "scene.toml", **options)


@pytest.mark.parametrize(
    "retype",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace('"Art/tiles.png"', r"'art\Tiles.PNG'"),
        lambda text: text.replace("[map]", "[Map]").replace('"hen"', '" HEN "'),
        lambda text: text.replace("tile_size = 10", "tile_size = 10.0"),
    ],
)
def test_a_scene_with_rows_and_a_legend(folder, retype):
    world = load(folder, retype(SCENE), view=(80, 40))
    assert world.map.solid.tolist() == [[True] * 4, [True, False, True, False]]
    assert world.map.obstacles[world.map.obstacle[1, 2]] == "water"
    units = [(who.type, cell.index) for _, (who, cell) in world.query(Identity, GridCell)]
    assert units == [("hero", 5), ("hen", 7), ("hen", 1)]
    assert world.get(world.find("speckle"), Body) == Body((4, 4), blocks=False)
    assert (world.camera.target, world.input.bindings["jump"]) == (world.find("hero"), ("space",))

    screen = pygame.Surface((80, 40))
    world.draw(screen)
    assert [screen.get_at((x, 30))[:3] for x in (30, 50)] == [(0, 255, 0), (0, 0, 255)]
    world.step(45)
    world.draw(screen)
    assert screen.get_at((50, 30))[:3] == (0, 255, 0)


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("#@~h", "#@~?", 'map.rows: "?" at (3, 1) is not in the legend.'),
        ("[1, 0], s", "[1, 2], s", 'map.legend."~".tile: there is no tile 2'),
        ('spawn = "hen"', 'spawn = "hem"', 'no unit type "hem". Did you mean "hen"?'),
        ("at = [1, 0]", "at = [4, 0]", "spawn[0].at: (4, 0) is off the map"),
        ("blocks", "block", 'spawn[0].body.block: no such field. Did you mean "blocks"?'),
        ('follow = "hero"', 'follow = "hen"', 'camera.follow: "hen" could be any of 2 units'),
        ("zoom = 2", "zoom = 0", "camera.zoom: expected a number >= 0.125"),
        ('"Space"', '"spase"', 'input.jump: There is no key or button "spase"'),
        ("tile_size", "tilesize", 'map.tilesize: no such field. Did you mean "tile_size"?'),
        ("input =", "solid = ['Grund']\ninput =", 'Did you mean "Ground"?'),
    ],
)
def test_a_fault_is_named(folder, old, new, message):
    with pytest.raises(DataError, match=r"scene\.toml: ") as raised:
        load(folder, SCENE.replace(old, new))
    assert message in str(raised.value)


def write_map(folder, *objects):
    layer = {"type": "objectgroup", "name": "Units", "objects": list(objects)}
    size = {"width": 9, "height": 9, "tilewidth": 10, "tileheight": 10}
    data = {**size, "orientation": "orthogonal", "tilesets": [], "layers": [layer]}
    (folder / "map.tmj").write_text(json.dumps(data))
    return 'map = "map.tmj"\nunits = "units.toml"'


def thing(kind, *properties, **fields):
    listed = [dict(zip(("name", "type", "value"), entry, strict=True)) for entry in properties]
    return {"id": 1, "type": kind, "x": 25, "y": 35, "properties": listed, **fields}


def test_an_object_spawns_its_class_and_its_properties_override_fields(folder):
    hen = thing(
        "Hen",
        ("Body.size", "string", "6, 8"),
        ("body", "class", {"blocks": False}),
        ("direction", "string", "left"),
        ("note", "string", "no business of the engine's"),
        name="Speckle",
        point=True,
    )
    world = load(folder, write_map(folder, hen, thing("scenery", id=2)))
    [(unit, (position, body, direction))] = world.query(Position, Body, Direction)
    assert (position, body) == (Position(20, 30), Body((6, 8), blocks=False))
    assert (direction.facing, world.find("speckle")) == (Facing.LEFT, unit)
    assert len(list(world.query(Position))) == 1


def test_a_rectangle_with_door_properties_is_a_doorway_of_its_size(folder):
    door = thing("", ("door.scene", "file", "map.tmj"), width=30, height=10)
    [(_, (door, position))] = load(folder, write_map(folder, door)).query(Door, Position)
    assert (door, position) == (Door(folder / "map.tmj", size=(30, 10)), Position(35, 35))


def test_a_faulty_property_names_its_layer_and_object(folder):
    with pytest.raises(DataError, match=r'map\.tmj: layer "Units": object 1\.bdy: no such comp'):
        load(folder, write_map(folder, thing("hen", ("bdy.blocks", "bool", True))))


def test_a_bare_map_opens_with_the_drag_camera(folder):
    write_map(folder)
    assert load_scene(folder / "map.tmj").camera.mode == "drag"

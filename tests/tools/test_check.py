import json
from pathlib import Path

import pygame
import pytest

from ecs_tiles import Game
from ecs_tiles.assets import rules
from ecs_tiles.components import Controlled
from ecs_tiles.tools.check import find_faults
from ecs_tiles.tools.cli import main

FILES = {
    "units.toml": """
[walker]
sprite = { sheet = "Art/walk.png", frame = [8, 8] }
body = { size = [4, 4] }
[hero]
extends = "walker"
controlled = {}
[guard]
extends = "walker"
patrol = { route = [[1, 1], [2, 2]] }
[wolf]
extends = "walker"
chase = { target = "hero" }
[duck]
extends = "walker"
body = { crosses = ["water"] }
""",
    "town.toml": '''
units = ["units.toml"]
camera = { follow = "hero" }
solid = []
[map]
tile_size = 8
rows = """
    ########
    #...#..#
    #......#
    #~..#..#
    ########
    """
legend."~" = { solid = "water" }
[[spawn]]
type = "hero"
at = [1, 1]
[[spawn]]
type = "guard"
at = [2, 2]
[[spawn]]
type = "duck"
at = [1, 3]
[[spawn]]
door = { scene = "den.toml", arrive = "mouth" }
at = [6, 1]
''',
    "den.toml": 'map = "den.tmj"\nunits = "units.toml"',
    "den.tmj": json.dumps(
        {
            "orientation": "orthogonal",
            "width": 6,
            "height": 3,
            "tilesets": [],
            "tilewidth": 8,
            "tileheight": 8,
            "layers": [
                {
                    "type": "objectgroup",
                    "name": "Things",
                    "objects": [
                        {"id": 1, "name": "mouth", "x": 4, "y": 4, "point": True},
                        {"id": 2, "type": "wolf", "x": 44, "y": 12, "point": True},
                        {
                            "id": 3,
                            "x": 24,
                            "y": 0,
                            "width": 8,
                            "height": 16,
                            "properties": [{"name": "solid", "type": "bool", "value": True}],
                        },
                    ],
                }
            ],
        }
    ),
}

SLIPS = [
    ("units.toml", "[8, 8]", "[8, 40]", "walker.sprite.frame: 8x40 does not fit in walk.png"),
    ("units.toml", "size =", "sise =", 'walker.body.sise: no such field. Did you mean "size"?'),
    ("units.toml", "controlled", "controled", "hero.controled: no such component. Did you"),
    ("units.toml", "[walker]", "[walker", "units.toml: not valid TOML"),
    ("units.toml", "walk.png", "wlak.png", 'walker.sprite.sheet: there is no "wlak.png"'),
    ("units.toml", "Art/", "art/", 'walker.sprite.sheet: "art" is "Art" on disk.'),
    ("units.toml", "[wolf]", "[wolf]\nclip.name = 'wakl'", 'no clip "wakl". Did you mean "walk"?'),
    ("units.toml", '= "hero"', '= "heor"', 'wolf.chase.target: no unit has the name or type "heor'),
    ("units.toml", "[[1, 1], [2, 2]]", "'rounds'", 'guard.patrol.route: there is no object "round'),
    ("units.toml", "[2, 2]]", "[9, 2]]", "guard.patrol.route: [9, 2] is outside the 8x5 map."),
    ("units.toml", '"water"', '"watr"', 'duck.body.crosses: no map has an obstacle "watr". Did'),
    ("units.toml", "[hero]", "attachments.types = ['dcuk']\n[hero]", "walker.attachments.types: "),
    ("units.toml", "crosses", "croses", "duck.body.croses: no such field."),
    ("town.toml", "units.toml", "unit.toml", 'units[0]: there is no "unit.toml"'),
    ("town.toml", "units =", "unit =", 'unit: no such field. Did you mean "units"?'),
    ("town.toml", "[map]", "[mapp]", 'mapp: no such field. Did you mean "map"?'),
    ("town.toml", "solid = []", "solid = ['Grund']", 'solid: there is no layer "Grund"'),
    ("town.toml", 'type = "hero"', 'type = "heor"', 'spawn[0]: there is no unit type "heor"'),
    ("town.toml", 'type = "guard"', "", "spawn[1]: it spawns nothing to speak of. Give it a type."),
    ("town.toml", "at = [1, 1]", "at = [1]", "spawn[0].at: expected a list of 2"),
    ("town.toml", "at = [1, 1]", "at = [0, 1]", 'spawn[0]: hero at (0, 1) is on "wall".'),
    ("town.toml", "at = [1, 3]", "at = [2, 3]", 'spawn[2]: duck at (2, 3) is on "ground".'),
    ("town.toml", "at = [2, 2]", "at = [1, 1]", "spawn[1]: guard at (1, 1) is on top of hero"),
    ("town.toml", "at = [2, 2]", "at = [2, 2]\nsprite.frame = [7, 8]", "spawn[1].sprite.frame: 7x"),
    ("town.toml", "#......#", "#...#..#", "cell (6, 1): the player cannot reach 6 cells here"),
    ("town.toml", "at = [6, 1]", "at = [7, 0]", "spawn[3]: the door at (7, 0) is on solid cells."),
    ("town.toml", "den.toml", "dem.toml", 'spawn[3].door.scene: there is no "dem.toml"'),
    ("town.toml", '"mouth"', '"moth"', 'spawn[3].door.arrive: in den.toml, it arrives at "moth"'),
    ("town.toml", '"mouth"', "[3, 0]", "spawn[3].door.arrive: the player would arrive at (3, 0)"),
    ("town.toml", 'scene = "den.toml", arrive = "mouth"', "", "spawn[3].door: it leads nowhere."),
    ("den.toml", "den.tmj", "Den.tmj", 'den.toml: map: "Den.tmj" is "den.tmj" on disk.'),
    ("den.tmj", '"wolf"', '"wolff"', 'object 2: its class "wolff" is no unit type, so nothing'),
    ("den.tmj", '"x": 44', '"x": 440', "object 2: wolf is outside the map."),
    ("den.tmj", '"height": 16', '"height": 0', "object 3: has zero height, so it blocks nothing."),
    ("den.tmj", '"height": 16', '"height": 24', "cannot reach 6 cells here, with wolf."),
    ("den.tmj", '"layers"', "layers", "den.tmj: "),
]


@pytest.fixture
def town(tmp_path):
    """Writes the files, with each of some slips made in them."""
    (tmp_path / "Art").mkdir()
    pygame.image.save(pygame.Surface((16, 32)), tmp_path / "Art" / "walk.png")

    def write(*slips):
        files = dict(FILES)
        for name, old, new, *_ in slips:
            assert old in files[name]
            files[name] = files[name].replace(old, new, 1)
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        return tmp_path / "town.toml"

    return write


def test_all_is_well_in_one_line(town, capsys):
    assert main(["check", str(town())]) == 0
    assert capsys.readouterr() == ("No faults in 2 scenes.\n", "")


@pytest.mark.parametrize("scene", ["village.toml", "cave.toml"])
def test_the_sample_is_sound(scene):
    assert find_faults(Path(rules.__file__).with_name(scene)) == ((), 2)


@pytest.mark.parametrize("slip", SLIPS, ids=lambda slip: slip[2])
def test_one_slip_is_one_fault(town, slip):
    [fault], _ = find_faults(town(slip))
    assert slip[3] in fault


def test_many_slips_are_all_reported_in_one_run(town, capsys):
    news = ("[8, 40]", '= "heor"', "'rounds'", '"watr"', "at = [1, 1]", '"moth"', "Den.tmj")
    slips = [slip for slip in SLIPS if slip[2] in (*news, '"height": 0', "solid = ['Grund']")]
    assert main(["check", str(town(*slips))]) == 1
    out, err = capsys.readouterr()
    assert out == "9 faults in 2 scenes.\n"
    assert all(slip[3] in err for slip in slips)


def test_a_faulty_map_does_not_hide_faulty_spawns(town):
    scene = town(("town.toml", "#~", "#?"), ("town.toml", '"guard"', '"gaurd"'))
    first, second = find_faults(scene)[0]
    assert "is not in the legend" in first
    assert 'Did you mean "guard"?' in second


def test_a_room_can_be_reached_by_a_door_alone(town):
    back = "[[spawn]]\nat = [3, 3]\ndoor.arrive = [5, 3]\n[[spawn]]"
    walled = "town.toml", "#......#", "#...#..#"
    assert find_faults(town(walled, ("town.toml", "[[spawn]]", back)))[0] == ()
    assert main(["check", str(town(walled)), "--no-reach"]) == 0


@pytest.mark.parametrize(
    "body, size, blocked",
    [
        ("{}", 0, True),
        ("{ blocks = false }", 0, False),
        ("{}", 24, False),
        ('{ shape = "box" }', 0, True),
        ('{ shape = "box", size = [2, 2] }', 0, False),
        ('{ shape = "round", mass = 1 }', 0, True),
    ],
)
def test_a_door_that_its_own_body_blocks(town, body, size, blocked):
    door = f'"mouth", size = [{size}, {size}] }}\nbody = {body}'
    path = town(("town.toml", '"mouth" }', door))
    faults, _ = find_faults(path)
    assert ["is blocked by its own body" in fault for fault in faults] == [True] * blocked

    game = Game(path)
    game.world.move_to(hero := game.world.find("hero"), 40, 8)
    game.world.get(hero, Controlled).enabled = False
    game.world.push(hero, 60, 0, seconds=1)
    game.step(60)
    assert (game.scene == "town.toml") == blocked


@pytest.mark.parametrize("frame, count", [("", 1), (", frame = [8, 8]", 0)])
def test_clothes_must_be_cut_into_frames(town, frame, count):
    coat = f'[coat]\nsprite = {{ sheet = "Art/walk.png"{frame} }}\nattached.share_frame = true\n'
    faults, _ = find_faults(
        town(("units.toml", "[guard]", f'attachments.types = ["coat"]\n{coat}[guard]'))
    )
    remedy = "coat.sprite.sheet: it is drawn whole. Cut it as its parent's is: frame = [8, 8]."
    assert [fault.endswith(remedy) for fault in faults] == [True] * count


def test_an_empty_room_is_a_place_but_a_gap_in_the_scenery_is_not(town):
    door = "town.toml", "at = [6, 1]", "at = [3, 1]"
    [fault], _ = find_faults(town(door, ("town.toml", "#......#", "#...#..#")))
    assert "cell (5, 1): the player cannot reach 6 cells here. " in fault
    assert find_faults(town(door, ("town.toml", "#......#", "#...####")))[0] == ()


@pytest.mark.parametrize(
    "middle, more, cut_off",
    [
        (".", "", False),
        ("<", "", True),
        (">", "", False),
        (".", "size = [40, 8]", False),
        (".", "size = [8, 40]", True),
        ("H", "", True),
    ],
)
def test_the_walk_knows_the_body_ledges_and_buildings(tmp_path, middle, more, cut_off):
    (tmp_path / "units.toml").write_text(
        f"[hero]\ncontrolled = {{}}\nbody = {{ {more} }}\n[house]\nbody.size = [40, 20]"
    )
    (tmp_path / "yard.toml").write_text(f"""
        units = "units.toml"
        map.rows = ["...#...", ".@.{middle}...", "...#..."]
        map.legend."@".spawn = "hero"
        map.legend.H.spawn = "house"
        map.legend."<".one_way = "left"
        map.legend.">".one_way = "right"
    """)
    faults, _ = find_faults(tmp_path / "yard.toml")
    assert ["cannot reach" in fault for fault in faults] == [True] * cut_off


@pytest.mark.parametrize("col, faults", [(9, 1), (4, 0)])
def test_a_unit_deep_in_a_passage_that_is_too_narrow_is_reported(tmp_path, col, faults):
    (tmp_path / "units.toml").write_text("[hero]\ncontrolled = {}\nbody.size = [48, 48]")
    (tmp_path / "yard.toml").write_text(f"""
        units = "units.toml"
        spawn = [{{ type = "hero", at = [1, 1] }}, {{ name = "chest", at = [{col}, 1] }}]
        map.rows = ["....######", "..........", "....######"]
    """)
    found, _ = find_faults(tmp_path / "yard.toml")
    assert ["too narrow" in fault for fault in found] == [True] * faults


def test_a_misspelt_layer_is_one_fault_for_all_levels(tmp_path):
    level = """<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
        <layer name="Walls"><data encoding="csv">0</data></layer></map>"""
    maps = [{"fileName": f"{number}.tmx", "x": 8 * number, "y": 0} for number in range(3)]
    for each in maps:
        (tmp_path / each["fileName"]).write_text(level)
    (tmp_path / "land.world").write_text(json.dumps({"maps": maps}))
    (scene := tmp_path / "game.toml").write_text('map = "land.world"\nsolid = ["Wals"]')
    fault = f'{scene}: solid: there is no layer "Wals". Did you mean "Walls"?'
    assert find_faults(scene) == ((fault,), 3)

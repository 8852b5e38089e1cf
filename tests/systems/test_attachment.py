from copy import copy
from pathlib import Path

import esper
import numpy as np
import pygame
import pytest
from screens import BLUE, GREEN, RED, WHITE, block, box, drawn, numbered

from ecs_tiles import DataError, EntityError, Game, TileMap, Touched, World, component, load_scene
from ecs_tiles.components import (
    Attached,
    Attachments,
    Body,
    Clip,
    ClipLayout,
    Direction,
    Facing,
    GridCell,
    Identity,
    Position,
    Sprite,
    Velocity,
)
from ecs_tiles.ecs.component import NAMED
from ecs_tiles.systems import AttachmentSystem, RenderSystem
from ecs_tiles.tools.check import find_faults
from ecs_tiles.tools.reloader import Reloader

UNITS = """
[hero]
sprite = { sheet = "hero.png" }
body = {}
controlled = { speed = 47 }
attachments = { types = ["hat"] }

[hat]
sprite = { sheet = "hat.png" }
attached = { offset = [0, -6] }
attachments = { types = "feather" }

[feather]
attached = { offset = [1, -2] }

[crown]
"""


@pytest.fixture
def world():
    with World(TileMap.blank(20, 20, tile_size=10), view=(60, 50)) as world:
        yield world


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pygame.image.save(block(RED), "hero.png")
    pygame.image.save(block(BLUE, (4, 2)), "hat.png")
    Path("units.toml").write_text(UNITS)
    head = f'units = "units.toml"\nmap = {{ rows = {["." * 8] * 3}, tile_size = 10 }}\n'
    hero = '[[spawn]]\ntype = "hero"\nat = [1, 1]\n'
    for name, other in ("a", "b"), ("b", "a"):
        door = f'[[spawn]]\nat = [3, 1]\ndoor = {{ scene = "{other}.toml" }}\n'
        Path(f"{name}.toml").write_text(head + hero + door)


def types_of(world):
    return sorted(own.type for _, (own,) in world.query(Identity))


def test_a_child_stands_at_its_offset_from_the_start_and_after_any_move(world):
    parent = world.spawn(Position(30, 40), Velocity(60, 0))
    child = world.spawn(link := Attached(parent, (5, -10)))
    grandchild = world.spawn(Attached(child, (1, 1)))
    assert world.get(grandchild, Position) == Position(36, 31)
    world.step(10)
    assert (world.get(child, Position), world.get(child, GridCell).row) == (Position(45, 30), 3)
    world.move_to(parent, 100, 100)
    assert world.grid.at(11, 9) == [child, grandchild]
    link.offset = 0, 0
    world.system(AttachmentSystem).process(1 / 60)
    assert world.get(grandchild, Position) == Position(101, 101)


@pytest.mark.parametrize("seed", range(3))
def test_a_child_never_slips_along_walls_and_edges_or_through_a_save(world, seed):
    rng = np.random.default_rng(seed)
    world.map.solid = rng.random((20, 20)) < 0.15
    world.map.solid[1, 1] = False
    world.camera.smoothing = 0.1 * seed
    parent = world.spawn(Sprite(block(RED)), Body(), Velocity(), at=(1, 1))
    world.spawn(Sprite(block(BLUE, (2, 2))), Attached(parent, (-2.5, 1.3)), Body())
    world.camera.follow(parent)
    for tick in range(120):
        if tick % 20 == 0:
            speeds = rng.choice([-1, 1], 2) * (41.7 if tick % 40 else rng.uniform(10, 150, 2))
            world.add(parent, Velocity(*speeds))
            world.restore(world.snapshot())
        world.step()
        pixels = drawn(world, rng.random())
        (x, y, width, height), child = box(pixels, RED), box(pixels, BLUE)
        assert child == (x + width - 2 - 3 - 1, y + height + 1 - 2, 2, 2)


@pytest.mark.parametrize("order", ["row", "array"])
def test_nothing_comes_between_a_family_when_it_is_drawn(world, order):
    world.system(RenderSystem).order = order
    over = world.spawn(Sprite(block(BLUE, (2, 20))))
    parent = world.spawn(Sprite(block(RED, (6, 20))), Position(30, 30))
    world.spawn(Sprite(block(WHITE, (20, 4))), Position(30, 31))
    world.spawn(Sprite(block(GREEN, (10, 29))), Attached(parent, (0, 9), behind=True))
    world.add(over, Attached(parent, (0, -9)))
    pixels = drawn(world)
    row = [tuple(pixels[x, 20]) for x in (30, 32, 35)]
    assert (row, tuple(pixels[35, 33]), world.unit_at((35, 20))) == (
        [GREEN, RED, BLUE],
        WHITE,
        over,
    )


def test_a_child_shows_when_its_parent_is_out_of_view_or_has_no_picture(world):
    world.spawn(Sprite(block(BLUE)), Attached(world.spawn(Position(180, 180)), (-170, -160)))
    assert box(drawn(world), BLUE) == (13, 19, 4, 6)


def test_clothes_share_the_frame_the_clip_and_the_effects(world):
    def sprite(blue, **clips):
        return Sprite(numbered(4, 8, blue), (2, 2), clips=clips)

    bow = ClipLayout((1, 2, 3), row=4)
    parent = world.spawn(own := sprite(1, bow=bow), Position(20, 20), Velocity(-7, 0))
    coat = sprite(2, wave=ClipLayout((0,)), bow=bow)
    world.spawn(coat, Attached(parent, (10, 0), share_frame=True))
    seen = set()
    for tick in range(70):
        if tick == 40:
            world.add(parent, Clip("bow"))
        world.step()
        pixels = drawn(world)
        first, second = (pixels[pixels[..., 2] == blue][0, :2].tolist() for blue in (1, 2))
        assert first == second
        seen.add(tuple(first))
    assert {(1, 3), (2, 3), (3, 7)} <= seen
    own.scale, own.flash = 2, 1
    assert box(drawn(world), WHITE)[2:] == (14, 4)


def test_a_family_is_despawned_together_however_that_is_done(world):
    parents = world.spawn_many(Position(), count=30)
    children = world.spawn_many(attached={"parent": parents})
    youngest = world.spawn_many(attached={"parent": children})
    world.get(children[1], Attached).parent = parents[0]
    world.remove(children[2], Attached)
    assert world.children(parents[0]) == children[:2]
    world.despawn(parents[0])
    assert not any(map(world.exists, children[:2] + youngest[:2]))
    world.despawn(np.array(parents[1:-1]))
    esper.delete_entity(parents[-1])
    world.step()
    assert [unit for unit, _ in world.query(Position)] == [children[2], youngest[2]]


def test_a_cycle_or_a_missing_parent_is_refused(world):
    first = world.spawn(Position())
    second = world.spawn(Attached(first))
    for parent in first, second:
        with pytest.raises(ValueError, match="cycle"):
            world.add(first, Attached(parent))
    with pytest.raises(EntityError):
        world.spawn(Attached(99))
    assert not world.has(first, Attached)
    world.add(first, link := Attached())
    link.parent = second
    drawn(world)
    with pytest.raises(ValueError, match="cycle"):
        world.step()
    world.step()


def test_a_child_needs_a_body_to_touch_or_be_faced_and_never_meets_its_own_family(world):
    touches = []
    world.on(Touched, touches.append)
    hero = world.spawn(Body(), Direction(Facing.RIGHT), at=(5, 5))
    foe = world.spawn(Body(), Direction(Facing.LEFT), at=(7, 5))
    world.spawn(Attached(hero, (14, 0)))
    world.step()
    assert (touches, world.grid.facing(hero), world.grid.facing(foe)) == ([], None, None)
    hand = world.spawn(Attached(hero))
    sword = world.spawn(Attached(hand, (10, 0)), Body((20, 4)))
    world.step()
    assert touches == [Touched(foe, sword), Touched(sword, foe)]
    assert (world.grid.facing(hero), world.grid.facing(foe)) == (None, sword)


def test_a_pot_blocks_nobody_while_it_is_carried_and_does_once_it_is_put_down(world):
    hero = world.spawn(Body(), Velocity(60, 0), at=(1, 1))
    pot = world.spawn(Body(), Attached(hero, (10, 0)))
    world.step(30)
    assert world.get(hero, Position).x == 40
    world.restore(world.snapshot())
    world.remove(pot, Attached)
    world.step(30)
    assert (world.get(hero, GridCell).col, world.get(pot, GridCell).col) == (4, 5)


def test_a_new_child_is_not_in_the_way_of_a_teleport(world):
    hero = world.spawn(Body(), at=(1, 1))
    world.spawn(Body(), Attached(hero, (10, 0)))
    assert world.move_to(hero, 20, 10)


def test_on_screen_is_where_a_child_is_drawn(world):
    hero = world.spawn(Position(3, 20), Velocity(25, 25))
    hat = world.spawn(Sprite(block(BLUE, (2, 2))), Attached(hero, (-5.5, -7.5)))
    world.camera.follow(hero)
    for _ in range(60):
        world.step()
        left, top, *_ = box(drawn(world, 0.5), BLUE)
        assert world.on_screen(hat) == (left + 1, top + 2)


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def write_map(*objects):
    """Each object is an id, a type, an x and the id of its parent."""
    link = '<properties><property name="attached.parent" type="object" value="{}"/></properties>'
    items = "".join(
        f'<object id="{own}" type="{kind}" x="{x}" y="55">{link.format(parent)}<point/></object>'
        for own, kind, x, parent in objects
    )
    size = 'width="9" height="9" tilewidth="10" tileheight="10"'
    Path("map.tmx").write_text(f"<map {size}><objectgroup>{items}</objectgroup></map>")
    Path("map.toml").write_text('map = "map.tmx"\nunits = "units.toml"')


@pytest.mark.usefixtures("files")
class TestMapObjects:
    @pytest.mark.parametrize("order", [1, -1])
    def test_an_object_may_name_another_as_its_parent(self, order):
        write_map(*[(7, "crown", 25, 0), (1, "feather", 75, 7)][::order])
        world = load_scene("map.toml")
        assert world.children(world.find("crown")) == [world.find("feather")]
        assert world.get(world.find("feather"), Position) == Position(21, 48)
        assert not find_faults("map.toml")[0]

    def test_a_cycle_or_a_missing_parent_is_a_fault_with_a_place(self):
        write_map((7, "crown", 25, 1), (1, "feather", 75, 7))
        with pytest.raises(DataError, match=r"object 7.attached.parent: .*cycle"):
            load_scene("map.toml")
        edit("a.toml", "at = [1, 1]", "at = [1, 1]\nattached.parent = 77")
        with pytest.raises(DataError, match=r"spawn\[0\].attached.parent: .*77"):
            load_scene("a.toml")

    def test_a_new_child_of_a_unit_that_play_despawned_goes_with_it(self):
        write_map((7, "crown", 25, 0))
        reloader = Reloader(world := load_scene("map.toml"))
        world.despawn(world.find("crown"))
        write_map((7, "crown", 25, 0), (1, "feather", 75, 7))
        reloader.reload()
        world.step()
        assert not types_of(world)


@pytest.mark.usefixtures("files")
class TestAttachments:
    def test_a_type_spawns_its_children_singly_and_in_bulk(self, world):
        world.load_units("units.toml")
        for hero in [world.spawn("hero", at=(2, 2)), *world.spawn_many("hero", at=[(2, 2)] * 10)]:
            (hat,) = world.children(hero)
            (feather,) = world.children(hat)
            assert world.get(feather, Position) == Position(21, 12)

    def test_changing_the_list_changes_just_those_children(self, world):
        world.load_units("units.toml")
        hero = world.spawn("hero", attachments={"types": ["hat", "crown"]})
        hat, crown = world.children(hero)
        world.get(hero, Attachments).types = "crown", "crown"
        world.step()
        assert (types_of(world), world.exists(crown)) == (["crown", "crown", "hero"], True)
        world.despawn(crown)
        world.restore(world.snapshot())
        world.step()
        assert (types_of(world), world.exists(hat)) == (["crown", "hero"], False)

    @pytest.mark.parametrize("nothing", [(), None])
    def test_emptying_the_list_despawns_the_children(self, world, nothing):
        world.load_units("units.toml")
        hero = world.spawn("hero")
        world.get(hero, Attachments).types = nothing
        world.step()
        assert (types_of(world), world.get(hero, Attachments).types) == (["hero"], ())

    def test_an_unknown_type_spawns_nothing(self, world):
        world.load_units("units.toml")
        with pytest.raises(DataError, match=r'no unit type "hta".*"hat"'):
            world.spawn("hero", attachments={"types": ["hta"]})
        assert not types_of(world)

    @pytest.mark.parametrize(
        ("types", "message"),
        [('"hero"', "a cycle: .*hat -> feather -> hero"), ('"plume"', 'no unit type "plume"'),
         (str(["crown"] * 1000), "limit of 1,000")],
        ids=["cycle", "unknown", "many"],
    )  # fmt: skip
    def test_a_file_is_checked(self, world, types, message):
        text = UNITS.replace("[feather]", f"[feather]\nattachments.types = {types}")
        Path("units.toml").write_text(text)
        with pytest.raises(DataError, match=message):
            world.load_units("units.toml")

    def test_children_go_through_doors_and_come_back(self):
        game, scenes = Game("a.toml", view=(80, 30)), []
        game.input.press("right")
        for tick in range(90):
            game.step()
            if tick == 40:
                game.save("slot")
                game.load("slot")
            assert types_of(game.world) == ["feather", "hat", "hero"]
            pixels = drawn(game.world, 0.5)
            x, y, *_ = box(pixels, RED)
            assert box(pixels, BLUE) == (x, y - 2, 4, 2)
            scenes += [game.scene] * (scenes[-1:] != [game.scene])
        assert scenes[:3] == ["a.toml", "b.toml", "a.toml"]

    def test_a_save_follows_a_patch_to_the_list_and_a_renamed_type(self):
        saved = load_scene("a.toml").snapshot()
        Path("units.toml").write_text(
            UNITS.replace("[hat]", "[cap]").replace('["hat"]', '["cap", "crown"]')
        )
        world = load_scene("a.toml", migrations=[lambda save: save.rename("hat", "cap")])
        world.restore(saved)
        world.step()
        assert types_of(world) == ["cap", "crown", "feather", "hero"]

    def test_adding_the_component_again_is_like_assigning_its_types(self, world):
        world.load_units("units.toml")
        hero = world.spawn("hero")
        (hat,) = world.children(hero)
        world.add(hero, Attachments(("hat", "crown")))
        world.add(hero, world.remove(hero, Attachments))
        assert (types_of(world), world.exists(hat)) == (["crown", "feather", "hat", "hero"], True)
        world.add(other := world.spawn(), copy(world.get(hero, Attachments)))
        for unit in other, world.spawn(copy(world.get(hero, Attachments))):
            assert len(world.children(unit)) == 2

    def test_assigning_one_name_can_be_saved_and_a_wrong_one_is_undone(self, world):
        world.load_units("units.toml")
        first, second = (world.get(world.spawn("hero"), Attachments) for _ in range(2))
        first.types, second.types = "crwn", "crown"
        with pytest.raises(DataError, match="crwn"):
            world.step()
        world.step()
        world.restore(world.snapshot())
        assert (first.types, second.types) == (("hat",), ("crown",))
        assert types_of(world) == ["crown", "feather", "hat", "hero", "hero"]

    def test_every_unit_that_each_spawns_has_its_children(self, world):
        def hatch(at: Position, world: World):
            world.spawn("hero", position={"x": at.x, "y": 50.0})

        world.load_units("units.toml")
        world.spawn_many(at=[(1, 1), (3, 1), (5, 1)])
        world.each(hatch)
        tips = [at for _, (own, at) in world.query(Identity, Position) if own.type == "feather"]
        assert tips == [Position(x, 42) for x in (11, 31, 51)]

    def test_a_games_own_attached_does_not_hinder_a_crowd(self, world, monkeypatch):
        world.load_units("units.toml")
        monkeypatch.setitem(NAMED, "attached", Attached)
        component(type("Attached", (), {}))
        assert all(map(world.children, world.spawn_many("hero", count=10)))

    @pytest.mark.parametrize("by_reload", [False, True])
    @pytest.mark.parametrize(
        ("old", "new", "expected"),
        [
            ('attachments = { types = ["hat"] }', "", {"hero": 10}),
            ("attached = { offset = [0, -6] }", "", {"hero": 10, "hat": 10, "feather": 8}),
            ("[feather]", '[cape]\n[feather]\nattachments.types = "cape"',
             {"hero": 10, "hat": 4, "feather": 2, "cape": 2}),
        ],
        ids=["no attachments", "no attached", "a new type"],
    )  # fmt: skip
    def test_a_patch_gives_the_family_of_a_new_game(self, old, new, expected, by_reload):
        reloader = Reloader(world := load_scene("a.toml"))
        saved = world.snapshot()
        edit("units.toml", old, new)
        if by_reload:
            reloader.reload()
        else:
            (world := load_scene("a.toml")).restore(saved)
        world.step()
        assert {own.type: at.y for _, (own, at) in world.query(Identity, Position)} == expected

    def test_a_patch_may_give_a_child_its_first_offset(self):
        edit("units.toml", '["hat"]', '["crown"]')
        saved = load_scene("a.toml").snapshot()
        edit("units.toml", "[crown]", "[crown]\nattached.offset = [2, -3]")
        (world := load_scene("a.toml")).restore(saved)
        world.step()
        assert world.get(world.find("crown"), Position) == Position(12, 7)

    def test_check_knows_children_by_their_types(self):
        edit("units.toml", "[hat]", "[hat]\nbody = {}")
        edit("a.toml", "['........'", "['########'")
        assert not find_faults("a.toml")[0]
        edit("units.toml", "[hat]", '[hat]\npatrol.route = "beat"')
        edit("b.toml", "at = [1, 1]", 'at = [1, 1]\nattachments.types = "hta"')
        faults = "\n".join(find_faults("a.toml")[0])
        assert "units.toml: hat.patrol.route" in faults
        assert "b.toml: spawn[0].attachments.types" in faults

    def test_a_sprite_that_aims_keeps_its_direction_through_a_door(self):
        edit("units.toml", '"hat.png"', '"hat.png", aims = true')
        game = Game("a.toml", view=(80, 30))
        game.input.tap("down")
        game.step(2)
        game.go("b.toml")
        game.step(2)
        assert box(drawn(game.world), BLUE)[2:] == (2, 4)

    def test_a_type_that_the_next_scene_lacks_does_not_lose_the_traveller(self):
        edit("b.toml", 'units = "units.toml"', "")
        edit("b.toml", 'type = "hero"', "controlled = {}")
        game = Game("a.toml")
        wish = game.world.get(game.world.find("hero"), Attachments)
        game.world.add_system(lambda *_: setattr(wish, "types", ("crown",)), stage="late")
        game.go("b.toml")
        with pytest.raises(DataError, match="crown"):
            game.step(2)
        game.step()
        assert types_of(game.world) == ["feather", "hat", "hero"]

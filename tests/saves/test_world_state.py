"""What a snapshot or a save holds, and what stays live when it is put back."""

import sys
from dataclasses import dataclass, field
from pathlib import Path

import esper
import numpy as np
import pygame
import pytest

from ecs_tiles import DataError, Depth, EnteredCell, Entity, Shared, component, load_scene
from ecs_tiles.components import Body, GridCell, Position, Sprite, TileStep, Velocity, Wander
from ecs_tiles.testing import as_text, collect, press, scene
from ecs_tiles.world import engine_of

ROWS = "a..#\n.b.."


@component
class Pack:
    items: list = field(default_factory=list)
    owner: Entity = 0


@component(packed=True)
class Banner:
    cloth: Shared[object] = None
    height: int = 0


def pair():
    return scene(ROWS, {"a": [Velocity(30, 0), Body(), Pack(["rope"], 2)], "b": [Body()]})


def test_a_save_brings_back_entities_ids_walls_chance_and_time(tmp_path):
    world = pair()
    world.step(30)
    world.despawn(world.spawn())
    world.map.set_obstacle(0, 1, "water")
    world.rng.random()
    world.save(tmp_path / "slot")
    chance = world.rng.random()

    other = scene("....\n....", seed=9)
    other.spawn_many(Position(), count=70)
    other.load(tmp_path / "slot")
    assert as_text(other) == "a..#\n#b.."
    assert (other.get(1, Position), other.get(1, Pack)) == (Position(15, 0), Pack(["rope"], 2))
    assert (other.clock.tick, other.seed, other.rng.random()) == (30, 0, chance)
    assert (other.map.obstacles, other.map.obstacle[1, 0]) == (["wall", "water"], 1)
    assert (other.grid.at(0, 0), other.spawn(), esper.create_entity()) == ([1], 4, 5)
    assert sorted(entity for entity, _ in esper.get_component(Body)) == [1, 2]


def test_components_stay_live_and_those_that_go_keep_their_last_values():
    world = pair()
    position, pack = world.get(1, Position), world.get(1, Pack)
    moment = world.snapshot()
    world.step(30)
    pack.items.append("lamp")
    pack.extra = True
    world.despawn(2)
    world.spawn(later := Position(70, 7))
    assert [entity for entity, _ in world.query(Position)] == [1, 3]

    world.restore(moment)
    assert world.get(1, Position) is position and world.get(1, Pack) is pack
    assert (position.x, vars(pack)) == (0, {"items": ["rope"], "owner": 2})
    assert [entity for entity, _ in world.query(Position)] == [1, 2]
    later.x += 1
    assert (later, world.get(2, Position)) == (Position(71, 7), Position(32, 32))
    position.x = 64
    world.step()
    assert world.get(1, GridCell).col == 2


def test_components_added_and_removed_since_are_undone():
    world = pair()
    moment = world.snapshot()
    for change in (
        lambda: world.add(2, Pack()),
        lambda: world.remove(1, Pack),
        lambda: world.add(2, Velocity()),
        lambda: world.remove(1, Velocity),
    ):
        change()
        world.restore(moment)
        assert [entity for entity, _ in world.query(Pack, Velocity)] == [1]
        assert (world.has(2, Pack), world.has(2, Velocity)) == (False, False)
        assert world.snapshot() == moment


def test_a_step_under_way_still_holds_its_cell():
    world = scene("a.b", {"a": [Velocity(32, 0), Body(), TileStep()], "b": [Body()]})
    world.step(5)
    world.restore(world.snapshot())
    assert not world.move_to(2, 32, 0)


def test_cells_that_were_held_only_since_are_free_again():
    world = scene("a..", {"a": [Velocity(64, 0), Body()]})
    moment = world.snapshot()
    world.spawn(Body(), at=(1, 0))
    world.step()
    world.restore(moment)
    world.step(70)
    assert as_text(world) == "..a"


def test_ids_that_plain_esper_used_up_are_counted_and_saving_uses_none():
    world = pair()
    esper.delete_entity(esper.create_entity(), immediate=True)
    moment = world.snapshot()
    assert esper.create_entity() == 4
    world.restore(moment)
    assert world.spawn() == 4


def test_a_deferred_delete_is_still_to_come():
    world = pair()
    moment = world.snapshot()
    esper.delete_entity(2)
    doomed = world.snapshot()
    world.restore(moment)
    world.step()
    assert world.exists(2)
    world.restore(doomed)
    assert esper.has_component(2, Body) and not world.exists(2)
    world.step()
    assert list(esper.get_entities()) == [1]


def test_the_way_that_a_state_came_about_leaves_no_trace():
    def make(detour):
        world = scene("...")
        units = [world.spawn(Position(n % 3 * 32, 0), Banner("red")) for n in range(200)]
        for unit in reversed(units) if detour else ():
            world.get(unit, Banner).cloth = f"dye {unit}"
            world.add(unit, world.remove(unit, Position))
        for unit in units:
            world.get(unit, Banner).cloth = "red" if unit % 2 else "blue"
        for unit in units[:150]:
            world.despawn(unit)
        for _ in range(50 * detour):
            engine_of(world).entities.tidy()
        engine_of(world).placement.settle()
        world.spawn(*[Pack([{3, 11, 19}]), Banner()][:: 1 - 2 * detour])
        return world

    straight, winding = make(False), make(True)
    assert engine_of(straight).entities.end != engine_of(winding).entities.end
    assert (straight.snapshot(), straight.digest()) == (winding.snapshot(), winding.digest())


def test_a_dict_keeps_its_order_which_the_digest_ignores():
    one, other = pair(), pair()
    one.get(1, Pack).items = [{"b": 1, "a": 2}]
    other.get(1, Pack).items = [{"a": 2, "b": 1}]
    assert one.digest() == other.digest()
    other.restore(one.snapshot())
    assert list(other.get(1, Pack).items[0]) == ["b", "a"]


@pytest.mark.parametrize(
    "change",
    [
        lambda world: setattr(world.get(1, Position), "x", 1e-9),
        lambda world: world.get(1, Pack).items.clear(),
        lambda world: world.despawn(world.spawn()),
        lambda world: world.rng.random(),
        lambda world: world.map.set_obstacle(3, 0, "ground"),
        lambda world: setattr(world.camera, "zoom", 2),
        lambda world: esper.delete_entity(2),
    ],
)
def test_every_change_shows_in_the_digest_until_it_is_undone(change):
    world = pair()
    before, moment = world.digest(), world.snapshot()
    change(world)
    assert world.digest() != before
    world.restore(moment)
    assert world.digest() == before


def test_events_are_neither_repeated_nor_lost_and_listening_changes_no_digest():
    world, unheard = (scene("a..", {"a": [Velocity(60, 0)]}) for _ in range(2))
    entered = collect(world, EnteredCell)
    world.step(15)
    unheard.step(15)
    assert world.digest() == unheard.digest()
    moment = world.snapshot()
    world.step(40)
    world.restore(moment)
    entered.clear()
    world.step(5)
    assert entered == [EnteredCell(1, (1, 0))]


def test_edited_tiles_and_layer_settings(tmp_path):
    (tmp_path / "yard.toml").write_text('map.rows = "#.."')
    world, other = load_scene(tmp_path / "yard.toml"), load_scene(tmp_path / "yard.toml")
    wall = int(world.map.layer("Ground").tiles[0, 0])
    world.map.set_tile("Ground", 2, 0, wall)
    world.map.layer("Ground").opacity = 0.5
    other.restore(world.snapshot())
    ground = other.map.layer("Ground")
    assert (as_text(other), ground.tiles[0, 2], ground.opacity) == ("#.#", wall, 0.5)


def test_the_camera_comes_back_and_the_window_keeps_its_size():
    world = scene("a" + "." * 30, {"a": [Position()]}, view=(100, 32))
    world.camera.follow(1)
    world.move_to(1, 500, 0)
    world.step()
    other = scene("." * 31, view=(200, 32))
    other.restore(world.snapshot())
    assert (other.camera.target, other.camera.view, other.camera.x) == (1, (200, 32), 416)


def test_a_picture_is_kept_as_pixels_and_reused_while_it_is_the_same():
    cloth, keyed = pygame.Surface((2, 1), pygame.SRCALPHA), pygame.Surface((1, 1))
    cloth.fill((10, 20, 30, 40))
    keyed.fill("magenta")
    keyed.set_colorkey("magenta")
    world, other = scene("."), scene(".")
    world.spawn(Banner(cloth), Pack([keyed, cloth]))
    world.restore(moment := world.snapshot())
    assert world.get(1, Banner).cloth is cloth
    other.restore(moment)
    second, first = other.get(1, Pack).items
    assert first is other.get(1, Banner).cloth
    assert (first.get_at((1, 0)), second.get_colorkey()) == ((10, 20, 30, 40), (255, 0, 255, 255))
    assert other.digest() == world.digest()


def test_saving_and_loading_in_a_system_wait_for_the_end_of_the_tick(tmp_path):
    world = scene("a....", {"a": [Velocity(60, 0)]})
    world.input.bind("save", "f5")
    world.input.bind("load", "f9")
    loads = []

    def keys(world, dt):
        if world.input.pressed("save"):
            world.save(tmp_path / "quick")
        if world.input.pressed("load"):
            loads.append(world.load(tmp_path / "quick"))

    def key(kind, code):
        world.input.handle(pygame.event.Event(kind, key=code))

    world.add_system(keys)
    key(pygame.KEYDOWN, pygame.K_F5)
    key(pygame.KEYDOWN, pygame.K_UP)
    world.step(20)
    key(pygame.KEYUP, pygame.K_F5)
    key(pygame.KEYUP, pygame.K_UP)
    key(pygame.KEYDOWN, pygame.K_LEFT)
    key(pygame.KEYDOWN, pygame.K_F9)
    world.step()
    assert (world.clock.tick, world.get(1, Position).x) == (1, 1)
    world.step(3)
    assert (len(loads), world.clock.tick) == (1, 4)
    assert set(filter(world.input.held, world.input.bindings)) == {"left", "load"}


def test_what_code_has_pressed_is_part_of_the_state():
    world, other = pair(), pair()
    press(other, "up")
    world.input.press("left", 0.5)
    world.input.tap("interact")
    other.restore(world.snapshot())
    other.step()
    assert (other.input.direction(), other.input.pressed("interact")) == ((-0.5, 0), True)


def test_a_system_of_ones_own_can_keep_state():
    @dataclass
    class Tally(esper.Processor):
        ticks: int = 0

        def process(self):
            self.ticks += 1

        def state(self):
            return {"ticks": np.array([self.ticks])}

        def restore(self, state):
            self.ticks = int(state["ticks"][0])

    world = pair()
    world.add_system(tally := Tally())
    world.step(3)
    moment = world.snapshot()
    world.step(2)
    world.restore(moment)
    assert tally.ticks == 3
    with pytest.raises(DataError, match="Tally: has state in the save"):
        pair().restore(moment)


def test_a_system_s_state_may_begin_empty():
    class Roll(esper.Processor):
        called = ()

        def state(self):
            return {"called": np.array(self.called)}

        def restore(self, state):
            self.called = state["called"].tolist()

    world, other = pair(), pair()
    for each in world, other:
        each.add_system(Roll())
    world.system(Roll).called = [(1, 2)]
    other.restore(world.snapshot())
    assert other.system(Roll).called == [[1, 2]]


def test_restoring_ends_a_loop_and_is_refused_in_an_arrays_block():
    world = pair()
    moment = world.snapshot()
    world.spawn(Position())
    assert [world.restore(moment) for _ in world.query(Position)] == [None]
    with world.arrays(Position), pytest.raises(RuntimeError, match="arrays"):
        world.restore(moment)


def test_a_world_that_has_gone_wrong_cannot_be_saved_but_can_be_restored():
    world = pair()
    moment = world.snapshot()
    world.get(2, Position).x = float("nan")
    with pytest.raises(DataError, match="Entity 2"):
        world.snapshot()
    world.restore(moment)
    assert world.snapshot() == moment


@pytest.mark.parametrize("look", ["digest", "snapshot", "restore"])
@pytest.mark.parametrize("to", [(32, 64), (96, 0), (-50, 40)])
def test_taking_the_state_does_not_change_the_run(look, to):
    def run(looking):
        world = scene("a.......\n........\n........", {"a": [Body()]})
        world.send(1, (7, 0))
        world.step(5)
        for unit in 1, world.spawn(Body(), Wander(), at=(5, 2)):
            world.get(unit, Position).x, world.get(unit, Position).y = to
            if looking:
                world.restore(world.snapshot()) if look == "restore" else getattr(world, look)()
        cells = [(cell.col, cell.row) for _, (cell,) in world.query(GridCell)]
        world.step(40)
        return cells, world.snapshot()

    assert run(True) == run(False)


@pytest.mark.parametrize("leave", [SystemExit, KeyboardInterrupt])
def test_a_save_is_written_though_the_system_then_quits(tmp_path, leave):
    def save_and_quit(world, dt):
        world.save(tmp_path / "slot")
        raise leave

    world, other = pair(), scene("....\n....")
    world.add_system(save_and_quit)
    with pytest.raises(leave), world:
        world.step()
    other.load(tmp_path / "slot")
    assert other.get(1, Pack).items == ["rope"]


@pytest.mark.parametrize(
    "spoil, fault",
    [
        (lambda world: setattr(world.get(1, Velocity), "x", np.inf), "Velocity.x: is not finite"),
        (lambda world: world.add(1, Sprite("nowhere.png")), "nowhere.png"),
        (lambda world: world.map.layer("Snow").tiles.fill(9), "gid 9"),
        (lambda world: setattr(world.map.layer("Snow"), "opacity", np.nan), "opacity"),
        (lambda world: setattr(world.clock, "time", -1.0), "clock"),
        (lambda world: world.map.properties.update(bell=range(3)), "cannot be saved"),
    ],
)
def test_what_could_not_be_loaded_and_played_is_not_saved(tmp_path, spoil, fault):
    pygame.image.save(pygame.Surface((32, 32)), tmp_path / "snow.png")
    world = pair()
    world.add_layer("Snow", tmp_path / "snow.png", 0)
    spoil(world)
    with pytest.raises(DataError, match=fault):
        world.save(tmp_path / "slot")


def test_a_function_in_the_map_s_properties_stays():
    world = pair()
    moment = world.snapshot()
    world.map.properties.update(on_enter=print, visits=1)
    assert world.digest() != pair().digest()
    world.restore(moment)
    assert world.map.properties == {"on_enter": print}


def test_loading_other_units_is_not_a_patch(tmp_path):
    for name, speed in ("easy", 10), ("hard", 99):
        (tmp_path / f"{name}.toml").write_text(f"[orc]\nwander.speed = {speed}")
    world, bare = scene("..."), scene("...")
    world.load_units(tmp_path / "easy.toml")
    world.spawn("orc")
    world.step()
    moment, digest = world.snapshot(), world.digest()
    world.load_units(tmp_path / "hard.toml")
    for each in world, bare:
        each.restore(moment)
        assert (each.get(1, Wander).speed, each.digest()) == (10, digest)


def test_layers_that_play_adds_come_and_go_with_their_pictures(tmp_path):
    pygame.image.save(pygame.Surface((64, 32)), tmp_path / "snow.png")
    world, other = pair(), pair()
    before = world.snapshot()
    snow = world.add_layer("Snow", tmp_path / "snow.png", -1, "above")
    snow.tiles = np.where(world.map.solid, 2, 0)
    other.restore(world.snapshot())
    assert other.map.layer("Snow").tiles.tolist() == [[0, 0, 0, 2], [0, 0, 0, 0]]
    assert (other.map.layer("Snow").depth, other.map.gid("snow", 1)) == (Depth.ABOVE, 2)
    world.restore(before)
    assert world.map.layers == []


@pytest.mark.parametrize("spelling", [str, Path])
@pytest.mark.parametrize("frozen", [False, True])
def test_pictures_move_with_a_game_that_has_no_scene_file(tmp_path, monkeypatch, spelling, frozen):
    def start(name):
        (folder := tmp_path / name).mkdir()
        pygame.image.save(pygame.Surface((4, 4)), folder / "hen.png")
        monkeypatch.setattr(sys, "_MEIPASS", folder, False) if frozen else monkeypatch.chdir(folder)
        return scene(".."), spelling(folder / "hen.png")

    world, picture = start("first")
    world.spawn(Sprite(picture))
    moment = world.snapshot()
    world, picture = start("second")
    world.restore(moment)
    assert world.get(1, Sprite).sheet == picture

"""Each example, played without a window, through the keys and the mouse."""

import importlib.util
import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest

from ecs_tiles import play
from ecs_tiles.components import (
    Controlled,
    GridCell,
    Lifetime,
    Position,
    Sent,
    Sprite,
    Velocity,
    Wander,
)
from ecs_tiles.ecs.component import NAMED
from ecs_tiles.testing import press, until

FOLDER = Path(__file__).parent.parent / "examples"
NAMES = sorted(path.stem for path in FOLDER.glob("*.py"))


@pytest.fixture(autouse=True)
def tidy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    components = dict(NAMED)
    yield
    NAMED.clear()
    NAMED.update(components)
    pygame.display.quit()


@pytest.fixture
def load(monkeypatch):
    def load(name):
        spec = importlib.util.spec_from_file_location(name, FOLDER / f"{name}.py")
        monkeypatch.setitem(sys.modules, name, module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return module

    return load


def player(world):
    return next(world.query(Controlled))[0]


def cell_of(world, entity):
    cell = world.get(entity, GridCell)
    return cell.col, cell.row


def having(world, kind):
    return [entity for entity, _ in world.query(kind)]


def click(world, point):
    world.input.point(*map(int, world.camera.world_to_screen(*point)))
    press(world, "click")


@pytest.mark.parametrize("name", NAMES)
def test_it_is_short_listed_and_uses_public_names(name):
    source = (FOLDER / f"{name}.py").read_text("utf-8")
    assert len(source.splitlines()) < 150
    modules = set(re.findall(r"^(?:from|import) (ecs_tiles\S*)", source, re.MULTILINE))
    assert modules <= {"ecs_tiles", "ecs_tiles.components", "ecs_tiles.systems"}
    assert f"]({name}.py)" in (FOLDER / "README.md").read_text("utf-8")
    assert (FOLDER / "pictures" / f"{name}.png").is_file()


@pytest.mark.parametrize("name", NAMES)
def test_without_a_display_it_draws_and_ends_by_itself(name, monkeypatch):
    if name == "menu":
        pytest.importorskip("pygame_gui", exc_type=ImportError)
    monkeypatch.setattr("ecs_tiles.window.UNSEEN_FRAMES", 3)
    set_timer = pygame.time.set_timer
    monkeypatch.setattr(pygame.time, "set_timer", lambda event, _: set_timer(event, 200, 1))
    monkeypatch.setattr(sys, "argv", [name])
    runpy.run_path(str(FOLDER / f"{name}.py"), run_name="__main__")
    frame = pygame.display.get_surface() if name == "own_loop" else None
    pixels = pygame.surfarray.array3d(frame or pygame.image.load("screenshot.png"))
    assert pixels.any(axis=2).mean() > 0.9


def test_plain_esper_hens_flee_only_when_the_farmer_comes_near(load):
    example = load("plain_esper")
    world = example.build()
    east, *_ = hens = having(world, example.Timid)
    world.step(10)
    assert all(world.get(hen, Velocity) == Velocity(0, 0) for hen in hens)  # 100 px off, not 90.
    press(world, "right", ticks=10)
    assert world.get(east, Velocity) == Velocity(110, 0)
    assert world.get(east, Position).x > 996
    assert world.get(hens[9], Position) == Position(796, 704)


@pytest.mark.parametrize(
    ("keys", "ticks"), [([pygame.K_LEFT], 20), ([pygame.K_LEFT, pygame.K_SPACE], 5)]
)
def test_own_loop_runs_fixed_ticks_and_draws_between_them(load, monkeypatch, keys, ticks):
    """32 frames of 32 ms are 20.48 ticks. Slow motion makes that a quarter."""
    example = load("own_loop")
    world, alphas = example.build(), []
    frames = [[pygame.event.Event(pygame.KEYDOWN, key=key) for key in keys], *[[]] * 31]
    frames.append([pygame.event.Event(pygame.QUIT)])

    class Clock:
        tick = get_fps = lambda *_: 32

    pygame.init()
    monkeypatch.setattr(pygame.event, "get", lambda: frames.pop(0))
    monkeypatch.setattr(pygame.time, "Clock", Clock)
    world.add_system(lambda world, screen: alphas.append(world.alpha), stage="overlay")
    example.run(world)
    assert world.clock.tick == ticks
    assert world.get(player(world), Position).x == 38 * 32 - ticks * 150 / 20
    assert alphas[0] == pytest.approx(0.64 if len(keys) == 1 else 0.16)


def test_horde_closes_in_burns_and_comes_back_at_the_edge(load):
    example = load("horde")
    world = example.build(count=200)
    monster = having(world, example.Scorch)[0]
    world.move_to(monster, 32 * 32, 32 * 32)
    press(world, "up", ticks=20)
    assert world.get(monster, example.Scorch).amount == pytest.approx(0.5)  # 1.5 a second.
    assert world.get(monster, Sprite).tint == (255, 127, 127)
    world.step(21)
    assert cell_of(world, monster)[0] in (0, 63)
    assert world.get(monster, example.Scorch).amount == 0

    def distances():
        with world.arrays(Position, example.Scorch) as (position, _):
            return np.hypot(position.x - 1024, position.y - 1024)

    before = distances()
    world.step(60)
    assert np.median(before - distances()) > 30  # The slowest walks 30 px a second.


def test_tile_steps_can_be_solved_and_restarted(load):
    example = load("tile_steps")
    world = example.build()

    def walk(*moves):
        for move in " ".join(moves).split():
            press(world, move)
            world.step(20)

    def crates():
        return [cell_of(world, crate) for crate in having(world, example.Crate)]

    walk("right")
    assert world.get(player(world), Position) == Position(3 * 32, 2 * 32)  # A tap is a whole step.
    walk("right")
    assert (crates(), cell_of(world, player(world))) == ([(5, 2), (3, 3), (5, 4)], (3, 2))
    press(world, "restart")
    world.step()
    assert (crates(), cell_of(world, player(world))) == ([(4, 2), (3, 3), (5, 4)], (2, 2))

    walk("right " * 6)  # The top crate, three cells: a push, then a step after it, each time.
    walk("left down down", "right " * 3, "down right right up")  # The bottom one, along and up.
    walk("left left left up up up left left down right right")  # The last meets a bush,
    assert crates() == [(7, 2), (4, 3), (7, 3)]
    assert not example.solved(world)
    walk("up right down left down down", "right " * 5)  # and goes round below it.
    assert crates() == [(7, 2), (7, 4), (7, 3)]
    assert example.solved(world)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_dungeon_is_all_one_cave_and_the_ember_can_be_fetched(load, seed):
    example = load("dungeon")
    world = example.build(seed)
    assert (np.isfinite(world.distance_field(example.START)) == ~world.map.solid).all()
    assert (example.tiles_for(world.map.solid) != 0).all()
    ember = world.find("ember")
    click(world, world.grid.feet(ember))
    walk = len(world.find_path(example.START, cell_of(world, ember))) * 32 / 160
    assert until(world, lambda: not world.exists(ember)) <= walk * 60


def test_menu_takes_its_own_clicks_and_leaves_the_rest(load):
    pytest.importorskip("pygame_gui", exc_type=ImportError)
    example = load("menu")
    world = example.build()
    menu = example.Menu(world)

    def click_on(point):
        for kind in pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP:
            pygame.event.post(pygame.event.Event(kind, pos=point, button=1))
            play(world, frames=2, headless=True, tools=[menu], debug=False)

    click_on(menu.more.rect.center)
    assert len(having(world, Wander)) == 20
    assert not having(world, Sent)
    click_on(menu.shoo.rect.center)
    assert not having(world, Wander)
    click_on((400 + 5 * 32, 300))
    assert world.get(player(world), Sent).cell == (33, 22)


def test_projectiles_hit_burst_and_expire(load):
    example = load("projectiles")
    world = example.build()
    x, y = world.grid.feet(player(world))
    target, *others = having(world, example.Foe)
    for foe in others:
        world.despawn(foe)
    world.remove(target, Wander)
    world.move_to(target, 18 * 32, 12 * 32)

    click(world, (x + 100, y))
    assert until(world, lambda: not world.exists(target)) == 18  # 113 px at 6 a tick: 19 in all.
    assert not having(world, example.Fireball)
    assert until(world, lambda: not having(world, Lifetime)) == 29  # The sparks' half second.

    click(world, (x + 100, y))
    assert until(world, lambda: not having(world, Lifetime)) == 47  # A miss: 0.8 s.

    world.move_to(player(world), 19 * 32, 12 * 32)
    click(world, (19 * 32 + 16, y + 100))  # At the rock, two cells down.
    assert until(world, lambda: not having(world, example.Fireball)) < 10
    assert len(having(world, Lifetime)) == 1


def test_rewind_brings_back_a_caught_hen_and_the_very_same_state(load):
    world = load("rewind").build()
    world.step(5)
    digest, hens = world.digest(), having(world, Wander)
    world.input.handle(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_RIGHT))
    ticks = until(world, lambda: having(world, Wander) != hens, limit=120)

    world.input.handle(pygame.event.Event(pygame.KEYUP, key=pygame.K_RIGHT))
    world.input.handle(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_SPACE))
    world.step(ticks)
    assert (world.digest(), having(world, Wander)) == (digest, hens)
    world.step(20)
    assert world.clock.tick == 1


def test_survivors_bolts_slay_foes_and_more_come(load):
    example = load("survivors")
    world = example.build(400)
    first = set(having(world, example.Foe))
    world.step(800)
    foes, kills = set(having(world, example.Foe)), world.get(player(world), example.Score).kills
    assert kills >= len(first - foes) > 20 and len(foes) > 380


def test_battle_a_boxed_army_is_sent_through_the_gate_and_fights(load):
    example = load("battle")
    world = example.build(80)
    world.input.point(0, 0)
    world.input.press("click")
    world.step()
    world.input.point(300, 700)
    world.input.release("click")
    world.step()
    world.input.point(1100, 360)
    press(world, "order")
    assert set(having(world, example.Blue)) < set(having(world, Sent))
    world.input.point(300, 80)
    press(world, "build")
    assert world.find_path((10, 5), (26, 5), size=0) != world.find_path((10, 5), (26, 5))
    world.step(900)
    assert len(having(world, example.Soldier)) < 140


def test_sword_fight_a_swing_wounds_flashes_and_knocks_back_only_what_is_ahead(load):
    example = load("sword_fight")
    world = example.build()
    ahead, behind, *_ = having(world, example.Health)
    world.move_to(ahead, 12 * 32, 8 * 32)
    world.move_to(behind, 12 * 32, 6 * 32)
    press(world, "swing", ticks=6)
    assert 30 - 14 <= world.get(ahead, example.Health).hp <= 30 - 8
    assert world.get(ahead, Sprite).flash > 0.5 and world.get(behind, Sprite).flash == 0
    world.step(18)
    assert world.get(ahead, Position).y > 9 * 32


def test_split_screen_each_half_scrolls_with_its_own_player(load):
    world, screen = load("split_screen").build(), pygame.Surface((1000, 600))

    def corners():
        world.draw(screen)
        return [pygame.image.tobytes(screen.subsurface(x, 9, 400, 200), "RGB") for x in (0, 600)]

    start = world.snapshot()
    world.step(10)
    still = corners()
    for action, moved in ("down", [True, False]), ("guard down", [False, True]):
        world.restore(start)
        press(world, action, ticks=10)
        assert [now != then for now, then in zip(corners(), still, strict=True)] == moved

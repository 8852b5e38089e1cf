"""Saves, patches and doors in the middle of a script."""

import pygame
import pytest

from ecs_tiles import DataError, Game, Signalled, component, load_scene
from ecs_tiles.components import Claimed, GridCell, Position, Script, Sprite
from ecs_tiles.steps import Face, Hold, Signal, Tween, Wait, WaitFor, Walk, step
from ecs_tiles.testing import collect, press, until
from ecs_tiles.tools.reloader import Reloader

SCENE = """
units = ["units.toml"]
map.rows = ["............", "....#.......", "....#.......", "............"]
spawn = [{type = "elder", at = [0, 2]}, {type = "hero", at = [1, 0]}]
"""
UNITS = """
hero = {body = {shape = "box"}, controlled = {}}
[elder]
sprite = {sheet = "sheet.png", frame = [8, 8], fps = 20, clips.bow.frames = [0, 1]}
body = {}
wander = {}
script.steps = [%s]
"""
CUTSCENE = """
{ wait_for = "greeted" }, { hold = "hero" }, { pan = "elder", seconds = 0.2 },
{ together = [{ walk = [5, 2], speed = 400 }, { walk = [3, 0], who = "hero" },
    { wait_for = "b" }] },
{ face = "left" }, { play = "bow" }, { wait = 0.11 }, { signal = "gate" }, { nudge = 3 },
{ together = [{ tween = "position", to = [9, 9], seconds = 0.15, who = "hero" },
    { tween = "sprite.opacity", to = 0, seconds = 0.2, ease = "out" }] },
{ face = "up", who = "extra" }
"""


@pytest.fixture
def scene(tmp_path):
    def write(steps):
        pygame.image.save(pygame.Surface((16, 8)), tmp_path / "sheet.png")
        (tmp_path / "units.toml").write_text(UNITS % steps)
        (tmp_path / "scene.toml").write_text(SCENE)
        return tmp_path / "scene.toml"

    return write


def test_a_script_saved_at_every_tick_resumes_bit_for_bit(scene):
    @step
    class Nudge:
        ticks: int

        def update(self, world, entity, elapsed):
            world.get(entity, Sprite).angle += world.rng.random()
            return elapsed * 60 >= self.ticks

    def play(world):
        """One tick, and what the game does after it."""
        world.step()
        if name := {3: "greeted", 20: "b"}.get(world.clock.tick):
            world.signal(name)
        if world.clock.tick == 5:
            world.despawn(world.find("extra"))
        return world.snapshot()

    world = load_scene(path := scene(CUTSCENE), view=(64, 64))
    world.spawn(Position(), name="extra")
    world.input.press("down")
    saves = [world.snapshot(), *(play(world) for _ in range(95))]
    assert not list(world.query(Script)) and world.get(world.find("elder"), Sprite).opacity == 0
    for tick, saved in enumerate(saves):
        with load_scene(path, view=(64, 64)) as other:
            other.restore(saved)
            assert other.snapshot() == saved
            later = saves[tick + 1 : tick + (99 if tick % 16 == 0 else 4)]
            assert [play(other) for _ in later] == later, f"from tick {tick}"


A, B, C, NEW = (f'{{signal = "{name}"}}' for name in ("a", "b", "c", "new"))
W1, W2, W3 = (f"{{wait = {seconds}}}" for seconds in (1, 2, 0.25))


@pytest.mark.parametrize("by", ["load", "reload"])
@pytest.mark.parametrize(
    "patched, expected",
    [
        ([NEW, W2, A, W1, B, W1, C], [(60, "b"), (120, "c")]),
        ([W1, B, W1, C], [(60, "b"), (120, "c")]),
        ([A, W1, NEW, B, W1, C], [(60, "new"), (60, "b"), (120, "c")]),
        ([A, W1, C], [(60, "c")]),
        ([A, W2, B, W2, C], [(120, "b"), (240, "c")]),
        ([NEW, W2, B, W1, C], [(120, "b"), (180, "c")]),
        ([A, W3, B, W1, C], [(31, "b"), (90, "c")]),
        ([A, B, W1, C], [(31, "b"), (90, "c")]),
        ([A], []),
        ([], []),
    ],
)
def test_a_script_that_is_patched_midway_keeps_its_place(scene, by, patched, expected):
    world = load_scene(scene(", ".join([A, W1, B, W1, C])))
    world.step(30)
    saved, reloader, path = world.snapshot(), Reloader(world), scene(", ".join(patched))
    if by == "load":
        (world := load_scene(path)).restore(saved)
    else:
        reloader.reload()
    log = []
    world.on(Signalled, lambda event: log.append((world.clock.tick, event.name)))
    world.step(220)
    assert log == expected and not list(world.query(Script))


def patched(scene, before, ticks, after, migration=None):
    world = load_scene(scene(before))
    world.step(ticks)
    saved = world.snapshot()
    world = load_scene(scene(after), migrations=[migration] if migration else [])
    world.restore(saved)
    return world


def test_a_patched_step_begins_again_but_repeats_no_signal(scene):
    both = '{together = [{signal = "a"}, {walk = [%d, 0], who = "hero"}]}'
    world = patched(scene, both % 11, 20, both % 3)
    events = collect(world, Signalled)
    until(world, lambda: not list(world.query(Script)), 60)
    assert world.get(world.find("hero"), GridCell).col == 3 and not events


def test_a_patched_wait_for_listens_for_the_new_name_at_once(scene):
    world = patched(scene, '{wait_for = "a"}', 5, '{wait_for = "b"}')
    world.signal("b")
    world.step()
    assert not list(world.query(Script))


def test_a_script_that_had_ended_is_not_run_again_by_a_patch(scene):
    assert not list(patched(scene, A, 5, f"{A}, {B}").query(Script))


def test_migrations_reach_into_scripts(scene, tmp_path):
    def declare(name, field):
        return component(packed=True)(
            type(name, (), {"__annotations__": {field: float}, field: 0.0})
        )

    say = step(type("Say", (), {"__annotations__": {"line": str}}))
    old, lost = declare("Health", "hp"), declare("Mana", "mp")
    world = load_scene(path := scene(""))
    steps = [say("hi"), Tween("health.hp", 10, 1), Tween("mana.mp", 1, 1), Face("up", "hero")]
    unit = world.spawn(old(), lost(), Script([*steps, Signal("done")]))
    world.step(30)
    saved, new = world.snapshot(), declare("Life", "hearts")
    for file in path, tmp_path / "units.toml":
        file.write_text(file.read_text().replace("hero", "knight"))

    def migration(save):
        save.rename("health.hp", "hearts")
        save.rename("health", "life")
        save.rename("hero", "knight")
        save.rename("face", "head")  # Of a unit type, if there were one: not of the step.
        save.drop("mana")
        save.drop("Say")

    (world := load_scene(path, migrations=[migration])).restore(saved)
    world.step(15)
    assert world.get(unit, new).hearts == pytest.approx(7.5)
    assert world.get(unit, Script).steps[2:4] == (Wait(1), Face("up", "knight"))
    assert until(world, lambda: not world.has(unit, Script)) == 75


def test_a_save_whose_script_names_a_lost_field_is_refused(world):
    component(type("Health", (), {"__annotations__": {"hp": float}}))
    world.spawn(Script([WaitFor("a"), Tween("health.hp", 1)]))
    saved = world.snapshot()
    component(type("Health", (), {"__annotations__": {"hearts": float}}))
    with pytest.raises(DataError, match=r'save.rename\("health.hp"'):
        world.restore(saved)


@pytest.fixture
def game(scene, tmp_path):
    (tmp_path / "cave.toml").write_text('map.rows = ["......", "......"]')
    with Game(scene("")) as game:
        yield game


@pytest.mark.parametrize("first", [Walk((11, 0)), Tween("position.x", 300, 1)])
def test_a_script_goes_through_a_door_and_leaves_the_old_maps_places_behind(game, first):
    hero, elder = game.world.find("hero"), game.world.find("elder")
    events = collect(game, Signalled)
    steps = [first, Face("up", "elder"), Face("up", elder), Walk((2, 1)), WaitFor("x"), Signal("y")]
    game.world.add(hero, Script(steps))
    game.step(10)
    game.go("cave.toml", (0, 1))
    game.step(100)
    game.world.signal("x")
    game.step()
    assert game.world.get(game.world.find("hero"), Position) == Position(64, 32)
    assert [event.name for event in events] == ["x", "y"]


def test_a_unit_that_leaves_a_script_behind_is_free_and_the_script_goes_on_later(game):
    village = game.world
    director = village.spawn(Script([Hold("hero"), Walk((11, 0), "hero")]))
    game.step(10)
    game.go("cave.toml", (0, 0))
    game.step(2)
    press(game, "down", ticks=16)
    assert game.world.get(game.world.find("hero"), Position) == Position(0, 32)
    game.go("scene.toml", (0, 0))
    game.step(3)
    assert not village.has(director, Script) and not list(village.query(Claimed))

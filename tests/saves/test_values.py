"""What components may hold, and how their classes may change between a save and its load."""

import math
import shutil
import sys
import threading
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field
from enum import Enum, IntEnum, IntFlag
from pathlib import Path
from typing import NamedTuple

import esper
import msgspec
import numpy as np
import pygame
import pytest

from ecs_tiles import DataError, Shared, component, load_scene
from ecs_tiles.components import Door, Facing, Position
from ecs_tiles.formats.fields import Named
from ecs_tiles.testing import scene


@dataclass
class Box:
    value: object = None


@dataclass(frozen=True, slots=True)
class Coin:
    worth: int


class Spot(NamedTuple):
    col: int
    row: int


class Senses(IntFlag):
    SIGHT = 1
    SMELL = 2


class Handmade:
    def __init__(self, size):
        self.size = size


class Slotted:
    __slots__ = ("set", "unset")


def carried_over(*components):
    world, other = scene("."), scene(".")
    world.spawn(*components)
    other.restore(world.snapshot())
    assert other.digest() == world.digest()
    return other


@pytest.mark.parametrize(
    "value",
    [
        [None, True, -0.0, math.inf, math.nan, -(7**99), 2**63, "é", b"\0", bytearray(b"a")],
        {(1, 2): {3}, "tuple": (frozenset([Coin(1)]), ["list"]), None: Named({"a": 1})},
        [Spot(1, 2), Facing.LEFT, Senses.SIGHT | Senses.SMELL, Box(Box(Coin(2))), Position(1, 2)],
        [deque([1], 3), defaultdict(list, a=[1]), Counter("aab"), OrderedDict(b=1, a=2)],
        [np.arange(6, dtype=np.int16).reshape(2, 3).T, np.float32(1.5), np.zeros((0, 2))],
        [pygame.Vector2(1, 2), pygame.Rect(1, 2, 3, 4), pygame.Color("red"), Path("a/b.png")],
    ],
)
def test_values_come_back_with_their_types(value):
    assert repr(carried_over(Box(value)).get(1, Box)) == repr(Box(value))


def test_components_need_not_be_dataclasses():
    slotted = Slotted()
    slotted.set = 4
    world = carried_over(Handmade([3]), slotted, Spot(1, 2), Facing.UP, Coin(5), "a tag")
    assert (world.get(1, Handmade).size, world.get(1, Slotted).set) == ([3], 4)
    assert [world.get(1, kind) for kind in (Spot, Facing, Coin, str)] == [
        (1, 2),
        Facing.UP,
        Coin(5),
        "a tag",
    ]
    assert not hasattr(world.get(1, Slotted), "unset")


def test_a_field_that_has_not_been_set_yet_stays_so():
    @dataclass
    class Lazy:
        total: int = field(init=False)

    assert vars(carried_over(Lazy()).get(1, Lazy)) == {}


def circular():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    "value, cause",
    [
        (lambda: 0, "function cannot be saved"),
        ([threading.Lock()], "lock cannot be saved"),
        (threading.Thread(), "Thread cannot be saved"),
        (np.array([None]), "array of object"),
        (circular(), "inside itself"),
        ([[]] * 2, "also kept elsewhere"),
        ("\ud800", "not valid"),
    ],
)
def test_what_cannot_be_saved_is_named_and_the_last_save_is_kept(tmp_path, value, cause):
    world = scene(".")
    world.save(tmp_path / "slot")
    before = (tmp_path / "slot").read_bytes()
    world.spawn(Box(value))
    with pytest.raises(DataError, match=rf"slot: entity 1: Box\.value: .*{cause}"):
        world.save(tmp_path / "slot")
    assert (tmp_path / "slot").read_bytes() == before


def test_references_to_components_and_aliases_are_refused():
    world = scene(".")
    world.spawn(position := Position(), box := Box())
    world.spawn(other := Box(position))
    with pytest.raises(DataError, match="an entity's own Position"):
        world.snapshot()
    other.value = box
    with pytest.raises(DataError, match=r"entity 2: Box\.value: this Box is also kept"):
        world.snapshot()
    other.value = None
    esper.add_component(2, Coin(1), type_alias=Spot)
    with pytest.raises(DataError, match="Coin under a type_alias"):
        world.snapshot()


def test_paths_move_with_the_game(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/a.toml").write_text('map.rows = "."\n[[spawn]]\ndoor.scene = "a.toml"')
    world = load_scene(tmp_path / "old/a.toml")
    world.save(tmp_path / "slot")
    shutil.move(tmp_path / "old", tmp_path / "new")
    moved = load_scene(tmp_path / "new/a.toml")
    moved.load(tmp_path / "slot")
    assert moved.get(1, Door).scene == tmp_path / "new/a.toml"
    assert moved.digest() == world.digest()


# A game changes between a save and its load


@pytest.fixture(params=[False, True], ids=["plain", "packed"])
def release(request, monkeypatch):
    """Declares this module's `Stats` anew, from fields given as `name=(type, default)`."""

    def declare(**fields):
        namespace = {name: spec[1] for name, spec in fields.items() if len(spec) > 1}
        namespace["__annotations__"] = {name: spec[0] for name, spec in fields.items()}
        kind = type("Stats", (), {**namespace, "__module__": __name__})
        return publish(monkeypatch, component(packed=request.param)(kind))

    return declare


def publish(monkeypatch, kind, module=__name__):
    monkeypatch.setattr(sys.modules[module], kind.__name__, kind, raising=False)
    return kind


def saved(*components):
    world = scene(".")
    world.spawn(*components)
    return world.snapshot()


def test_fields_go_by_name_and_new_ones_take_their_defaults(release):
    moment = saved(release(hp=(int, 0), mana=(float, 0.0))(7, 2.5))
    stats = release(
        title=(Shared[str], "none"),
        mana=(float, 0.0),
        side=(Facing, Facing.LEFT),
        home=(tuple[int, int], field(default_factory=lambda: (1, 2))),
        hp=(int, 0),
    )
    world = scene(".")
    world.restore(moment)
    assert world.get(1, stats) == stats("none", 2.5, Facing.LEFT, (1, 2), 7)


@pytest.mark.parametrize(
    "fields, fault",
    [
        ({"mana": (int, 0)}, r"Stats\.hp: is in the save, but is no longer a field"),
        ({"hp": (Shared[str], "")}, r"Stats\.hp: (has changed its type|was saved as)"),
        ({"hp": (Facing, Facing.UP)}, r"Stats\.hp: (has changed its type|was saved as)"),
        ({"hp": (tuple[int, int], (0, 0))}, r"Stats\.hp: was saved"),
        ({"luck": (int,), "hp": (int, 0)}, r"Stats\.luck: is not in the save"),
    ],
)
def test_other_changes_name_the_field(release, fields, fault):
    moment = saved(release(hp=(int, 0))(3))
    release(**fields)
    with pytest.raises(DataError, match=fault):
        scene(".").restore(moment)


def test_a_fraction_does_not_load_into_what_has_become_an_int(release):
    moment = saved(release(hp=(float, 0.0))(2.5))
    release(hp=(int, 0))
    with pytest.raises(DataError, match=r"Stats\.hp: was saved as"):
        scene(".").restore(moment)


@pytest.mark.parametrize("base", [Enum, IntEnum])
def test_enums_may_be_reordered(release, monkeypatch, base):
    def version(members):
        mood = publish(monkeypatch, base("Mood", members, module=__name__))
        return mood, release(mood=(mood, next(iter(mood))))

    mood, stats = version("CALM ANGRY")
    moment, world = saved(stats(mood.ANGRY)), scene(".")
    mood, stats = version("ANGRY SLEEPY CALM")
    world.restore(moment)
    assert world.get(1, stats).mood is mood.ANGRY
    version("CALM")
    with pytest.raises(DataError, match=r'Stats\.mood: Mood no longer has a member "ANGRY"'):
        world.restore(moment)


def test_flags_may_be_reordered(release, monkeypatch):
    def version(members):
        senses = publish(monkeypatch, IntFlag("Perks", members, module=__name__))
        return senses, release(perks=(senses, senses(0)))

    perks, stats = version("SWIM CLIMB FLY")
    moment, world = saved(stats(perks.SWIM | perks.CLIMB)), scene(".")
    perks, stats = version("FLY CLIMB DIG SWIM")
    world.restore(moment)
    assert world.get(1, stats).perks == perks.SWIM | perks.CLIMB


class Guard:
    class State(Enum):
        IDLE = 0


class Chest:
    class State(Enum):
        IDLE = 0


def test_namesakes_are_told_apart_even_if_one_comes_after_the_save(monkeypatch):
    states = [Guard.State.IDLE, Chest.State.IDLE]
    assert carried_over(Box(states)).get(1, Box).value == states
    moment, world = saved(Box([Handmade(1)])), scene(".")
    publish(monkeypatch, type("Handmade", (), {"__module__": "json"}), "json")
    world.restore(moment)
    assert type(world.get(1, Box).value[0]) is Handmade


def test_a_class_declared_in_a_function_is_found():
    @dataclass
    class Local:
        size: int

    assert carried_over(Local(2)).get(1, Local) == Local(2)


@pytest.mark.parametrize(
    "label, fault",
    [
        ("Zen", 'no component or class "Zen"'),
        ("Thread", "cannot hold a Thread"),
        ("system", 'no component or class "system"'),
    ],
)
def test_a_save_imports_nothing_and_makes_only_data(label, fault):
    document = msgspec.msgpack.decode(saved(Box()))
    document["entities"]["plain"][0][1][1] = label
    with pytest.raises(DataError, match=fault):
        scene(".").restore(msgspec.msgpack.encode(document))
    assert "this" not in sys.modules

"""Files: bad ones are refused whole, and none is ever left half written."""

import errno
import os
import random
import signal
import struct
import time
import zlib
from contextlib import suppress
from pathlib import Path

import msgspec
import pygame
import pytest
import zstandard

from ecs_tiles import Bumped, DataError, EnteredCell, Game, Recorder, Touched, load_scene, play_back
from ecs_tiles.components import Position
from ecs_tiles.saves import envelope
from ecs_tiles.testing import collect, press, scene

FIXTURES = Path(__file__).with_name("fixtures") / "version-1"
SAVE = FIXTURES / "yard.save"


def yard():
    return load_scene(FIXTURES / "yard.toml", view=(64, 64))


def test_every_cut_and_every_changed_byte_is_refused(tmp_path):
    world, whole, path = yard(), SAVE.read_bytes(), tmp_path / "slot"
    before = world.snapshot()
    for place in [*range(40), *range(40, len(whole), 7)]:
        for data in whole[:place], whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]:
            path.write_bytes(data)
            with pytest.raises(DataError, match="slot: "):
                world.load(path)
    assert world.snapshot() == before


def test_missing_newer_and_overgrown_files_are_told_apart(tmp_path):
    path = tmp_path / "slot"
    with pytest.raises(DataError, match="no such file"):
        yard().load(path)
    path.write_bytes(b"ECSTWRLD\3\0\0\0" + SAVE.read_bytes()[12:])
    with pytest.raises(DataError, match=r"version 3.*newer"):
        yard().load(path)
    frame = zstandard.FRAME_HEADER + b"\xe0" + struct.pack("<Q", 2**40)
    path.write_bytes(struct.pack("<8sII", b"ECSTWRLD", 1, zlib.crc32(frame)) + frame)
    with pytest.raises(DataError, match="limit"):
        yard().load(path)


def test_an_absurd_next_id_is_refused():
    document = msgspec.msgpack.decode(envelope.read(SAVE, "world save"))
    document["entities"]["last_id"] = 10**15
    with pytest.raises(DataError, match="last_id"):
        yard().restore(msgspec.msgpack.encode(document))


def test_a_full_disk_leaves_the_last_save_and_no_litter(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    world = scene("#")
    world.save(tmp_path / "slot")
    before = (tmp_path / "slot").read_bytes()
    world.step()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(DataError, match="slot: cannot be written: No space"):
        world.save(tmp_path / "slot")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="This system has no fork.")
def test_200_kills_while_saving_never_leave_an_unreadable_file(tmp_path):
    rng, path, world, ticks = random.Random(1), tmp_path / "slot", scene("...."), set()
    world.spawn_many(Position(), count=50)
    world.save(path)
    world.load(path)
    for _ in range(200):
        listening, telling = os.pipe()
        if not (child := os.fork()):
            try:
                while True:
                    world.clock.tick += 1
                    world.save(path)
                    os.write(telling, b".")
            finally:
                os._exit(1)
        os.close(telling)
        os.read(listening, 1)  # It is in its stride.
        time.sleep(rng.uniform(0, 0.002))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        os.close(listening)
        world.load(path)
        ticks.add(world.clock.tick)
    assert len(ticks) == 200


# Files that are wrong inside, under a sound checksum

ODD = [
    None,
    True,
    -1,
    0,
    3,
    2**31,
    -(2**63),
    2**64 - 1,
    0.5,
    1e300,
    float("nan"),
    "",
    "x",
    b"",
    [],
    {},
]
WORDS = [b"\xff" * 8, b"\0" * 8, b"\x7f" * 8, b"\xff\xff\xff\x7f\0\0\0\0", struct.pack("<d", 1e300)]


def places(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        if key != "annotations":
            yield node, key
            yield from places(node[key])


def mutated(contents, rng):
    document = msgspec.msgpack.decode(contents)
    every = list(places(document))
    arrays = [(node, key) for node, key in every if isinstance(node[key], bytes) and node[key]]
    node, key = rng.choice(every)
    match rng.randrange(6):
        case 0:
            del node[key]
        case 1:
            other, its_key = rng.choice(every)
            node[key] = msgspec.msgpack.decode(msgspec.msgpack.encode(other[its_key]))
        case 2 | 3:
            node[key] = rng.choice(ODD)
        case _:
            node, key = rng.choice(arrays)
            data = node[key]
            at = rng.randrange(0, len(data), 8)
            node[key] = (data[:at] + rng.choice(WORDS) + data[at + 8 :])[: len(data)]
    return msgspec.msgpack.encode(document)


@pytest.mark.parametrize("kind, rounds", [(load_scene, 500), (Game, 150)])
def test_a_mutated_save_loads_or_changes_nothing(kind, rounds):
    game, rng, loaded = kind(FIXTURES / "yard.toml", view=(64, 64)), random.Random(2), 0
    collect(game, Bumped, EnteredCell, Touched)
    getattr(game, "world", game).load(SAVE)
    game.step()
    whole = game.snapshot()
    for _ in range(rounds):
        try:
            game.restore(mutated(whole, rng))
        except DataError:
            assert game.snapshot() == whole
            continue
        loaded += 1
        with suppress(ValueError):  # A speed of NaN, say, is refused here as it always is.
            game.step(3)
            game.draw(pygame.Surface((64, 64)))
        game.restore(whole)
    assert 0 < loaded < rounds


@pytest.mark.filterwarnings("ignore:.*be checked")
def test_a_mutated_replay_plays_or_is_refused(tmp_path):
    world, rng, refused = load_scene(FIXTURES / "walk.toml", seed=5), random.Random(3), 0
    start = world.snapshot()
    with Recorder(world, tmp_path / "run"):
        press(world, "right", ticks=20)
    whole = envelope.read(tmp_path / "run", "replay")
    for _ in range(40):
        envelope.write(tmp_path / "run", "replay", mutated(whole, rng))
        world.restore(start)
        try:
            play_back(world, tmp_path / "run")
        except DataError:
            refused += 1
    assert refused > 20

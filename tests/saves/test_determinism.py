"""Random scenes give the same digests, wherever and however they are run."""

import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pygame
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from ecs_tiles.window import Window

SCRIPT = Path(__file__).with_name("random_scene.py")


@pytest.fixture(scope="module")
def scenes():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(SCRIPT.parent)
        yield __import__(SCRIPT.stem)


@settings(max_examples=12, phases=[Phase.generate])
@given(seed=st.integers(0, 10**6), tick=st.integers(0, 90), detour=st.integers(0, 40))
def test_a_snapshot_at_any_tick_goes_on_as_if_never_taken(scenes, seed, tick, detour):
    unbroken, world = scenes.make(seed), scenes.make(seed)
    unbroken.step(tick + 50)
    world.step(tick)
    moment = world.snapshot()
    world.step(detour)
    world.restore(moment)
    assert world.snapshot() == moment
    world.step(50)
    assert world.digest() == unbroken.digest()


def test_saves_go_on_alike_in_other_processes_with_other_hash_seeds(scenes, tmp_path):
    saves = {}
    for seed, tick in [(1, 0), (2, 37), (3, 211)]:
        world = saves[tmp_path / f"{seed}.save"] = scenes.make(seed)
        world.step(tick)
        world.save(tmp_path / f"{seed}.save")
    runs = [
        subprocess.Popen(
            [sys.executable, SCRIPT, *saves],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            stdout=subprocess.PIPE,
            text=True,
        )
        for hash_seed in ("1", "2")
    ]
    for world in saves.values():
        world.step(1000)
    for run in runs:
        assert run.communicate()[0].split() == [world.digest() for world in saves.values()]


@pytest.mark.parametrize("fps", [24, 144])
def test_drawing_and_the_frame_rate_make_no_difference(scenes, fps):
    drawn, unseen = scenes.make(4), scenes.make(4)
    pygame.display.init()
    pygame.font.init()
    window = Window(drawn, (), "test")
    for _ in range(fps):
        window.frame(1 / fps)
    pygame.display.quit()
    unseen.step(drawn.clock.tick)
    assert drawn.clock.tick >= 60
    assert drawn.digest() == unseen.digest()


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_worlds_in_a_process_pool_end_as_they_do_alone(scenes, method):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"This system has no {method}.")
    alone = [scenes.digest_after_a_while(seed) for seed in range(4)]
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        assert list(pool.map(scenes.digest_after_a_while, range(4))) == alone
    assert len(set(alone)) == 4

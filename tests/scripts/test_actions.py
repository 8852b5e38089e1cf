"""Clips and pans."""

import pygame
import pytest

from ecs_tiles import ClipEnded, ClipEvent
from ecs_tiles.components import Clip, ClipLayout, Position, Script, Sprite
from ecs_tiles.steps import Pan, Play, Signal

CLIPS = {
    "bow": ClipLayout(frames=(0, 1, 2), events={"first": 0, "last": 2}),
    "nod": ClipLayout(frames=(2, 3), durations=(0.1, 0.21)),
}


def actor(world, *steps, fps=10):
    sprite = Sprite(pygame.Surface((32, 8)), (8, 8), fps=fps, clips=CLIPS)
    return world.spawn(sprite, Script(steps))


def test_clips_follow_each_other_with_no_frame_between_and_lose_no_event(world, log):
    events = []
    for kind in (ClipEvent, ClipEnded):
        world.on(kind, lambda event: events.append((world.clock.tick, event.name)))
    unit = actor(world, Play("bow"), Play("nod"), Play("Bow"), Signal("done"))
    shown = []
    for _ in range(55):
        world.step()
        shown += [world.get(unit, Clip).name] if world.has(unit, Clip) else [None]
    assert shown == ["bow"] * 17 + ["nod"] * 19 + ["Bow"] * 18 + [None]
    first, second = [(1, "first"), (12, "last"), (18, "bow")], [(37, "first"), (49, "last")]
    assert events == [*first, (37, "nod"), *second, (55, "Bow")] and log == [(55, "done")]


@pytest.mark.parametrize("play, fps", [(Play("bow", loop=True), 10), (Play("bow"), 0)])
def test_a_clip_without_an_end_is_not_waited_for(world, log, play, fps):
    unit = actor(world, play, Signal("done"), fps=fps)
    world.step(60)
    assert log == [(1, "done")] and world.has(unit, Clip)


def test_a_pan_to_a_unit_lasts_its_seconds_and_then_follows_it(world, log):
    elder = world.spawn(Position(208, 80), name="elder")
    world.spawn(Script([Pan("elder", 0.5), Signal("there"), Pan((64, 48), 0.5)]))
    world.step(15)
    assert world.camera.x == 80 and world.camera.target == elder
    world.step(50)
    assert log == [(30, "there")] and (world.camera.x, world.camera.y) == (0, 0)

import json

import pygame
import pytest

from ecs_tiles import ClipEnded, TileMap, World
from ecs_tiles.components import Clip, ClipLayout, Direction, Facing, Sprite
from ecs_tiles.systems import AnimationSystem
from ecs_tiles.testing import run
from ecs_tiles.world import engine_of

CLIPS = {"slash": ClipLayout((0, 1, 2)), "nod": ClipLayout((1, 0), durations=(0.05,))}


class Stage:
    def __init__(self):
        self.world, self.ended = World(TileMap.blank(2, 2)), []
        self.world.on(ClipEnded, lambda event: self.ended.append((self.world.clock.tick, event)))

    def actor(self, clip, fps=10, sheet=None):
        sprite = Sprite(sheet or pygame.Surface((6, 2)), frame=(2, 2), clips=CLIPS, fps=fps)
        return self.world.spawn(sprite, clip)

    def run(self, ticks):
        run(self.world, AnimationSystem, ticks)


@pytest.fixture
def stage():
    stage = Stage()
    yield stage
    stage.world.close()


def test_clips_end_once_by_their_durations_or_by_fps(stage):
    slow, fast = stage.actor(Clip("slash")), stage.actor(Clip("Slash"), fps=20)
    nodder, looper = stage.actor(Clip("nod")), stage.actor(Clip("nod", loop=True))
    frozen = stage.actor(Clip("slash"), fps=0)
    stage.run(40)
    assert stage.ended == [
        (6, ClipEnded(nodder, "nod")),
        (9, ClipEnded(fast, "Slash")),
        (18, ClipEnded(slow, "slash")),
    ]
    assert [entity for entity, _ in stage.world.query(Clip)] == [looper, frozen]


def test_a_handler_may_start_another_clip_or_despawn(stage):
    first, second = stage.actor(Clip("nod")), stage.actor(Clip("nod"))
    stage.world.on(ClipEnded, lambda event: stage.world.add(event.entity, Clip("nod")))
    stage.world.on(ClipEnded, lambda event: stage.world.despawn(second))
    stage.run(12)
    assert stage.ended == [(6, ClipEnded(first, "nod")), (12, ClipEnded(first, "nod"))]


def test_an_unknown_clip_is_named_once(stage):
    unit = stage.actor(Clip("slsh"))
    with pytest.raises(ValueError, match=f'Entity {unit} has no clip "slsh". Did you mean "slash"'):
        stage.run(1)
    stage.run(1)


def test_a_tick_decodes_no_picture(stage, tmp_path, monkeypatch):
    pygame.image.save(pygame.Surface((6, 2)), path := tmp_path / "sheet.png")
    monkeypatch.delattr(pygame.image, "load")
    stage.actor(Clip("nod"), sheet=path)
    stage.run(6)
    assert len(stage.ended) == 1


def test_a_clip_that_an_earlier_handler_started_does_not_end_with_the_one_it_replaced(stage):
    first, second = stage.actor(Clip("nod")), stage.actor(Clip("nod"))
    stage.world.on(ClipEnded, lambda event: stage.world.add(second, Clip("slash")))
    stage.run(6)
    assert stage.ended == [(6, ClipEnded(first, "nod"))]


def test_timings_are_read_again_when_the_pictures_change(stage, tmp_path):
    pygame.image.save(pygame.Surface((2, 2)), path := tmp_path / "sheet.png")
    unit = stage.world.spawn(Sprite(path, frame=(2, 2), fps=10), Clip("walk"))
    stage.run(1)
    pygame.image.save(pygame.Surface((4, 2)), path)
    engine_of(stage.world).entities.hooks.map_changed()
    stage.run(20)
    assert stage.ended == [(12, ClipEnded(unit, "walk"))]


def test_a_clip_lasts_as_long_as_its_frames_for_the_way_the_unit_faces(stage, tmp_path):
    pygame.image.save(pygame.Surface((2, 2)), tmp_path / "hero.png")
    frames = [{"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "duration": ms} for ms in (100, 200)]
    tags = [{"name": "slash_down", "from": 0, "to": 0}, {"name": "slash_up", "from": 1, "to": 1}]
    export = {"frames": frames, "meta": {"image": "hero.png", "frameTags": tags}}
    (path := tmp_path / "hero.json").write_text(json.dumps(export))
    down, up = (
        stage.world.spawn(Sprite(path), Clip("slash"), Direction(facing))
        for facing in (Facing.DOWN, Facing.UP)
    )
    stage.run(20)
    assert stage.ended == [(6, ClipEnded(down, "slash")), (12, ClipEnded(up, "slash"))]

import pygame
import pytest

from ecs_tiles import ClipEnded
from ecs_tiles.components import Clip, ClipLayout, Sprite
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.systems import AnimationSystem

CLIPS = {"slash": ClipLayout((0, 1, 2)), "nod": ClipLayout((1, 0), durations=(0.05,))}


class Stage:
    def __init__(self):
        self.entities, self.events, self.ended, self.tick = Entities(), Events(), [], 0
        self.system = AnimationSystem(self.entities, self.events)
        self.events.on(ClipEnded, lambda event: self.ended.append((self.tick, event)))

    def actor(self, clip, fps=10, sheet=None):
        sprite = Sprite(sheet or pygame.Surface((6, 2)), frame=(2, 2), clips=CLIPS, fps=fps)
        return self.entities.spawn(sprite, clip)

    def run(self, ticks):
        for _ in range(ticks):
            self.tick += 1
            self.system.process(1 / 60)


@pytest.fixture
def stage():
    stage = Stage()
    yield stage
    stage.entities.context.close()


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
    assert [entity for entity, _ in stage.entities.query((Clip,))] == [looper, frozen]


def test_a_handler_may_start_another_clip_or_despawn(stage):
    first, second = stage.actor(Clip("nod")), stage.actor(Clip("nod"))
    stage.events.on(ClipEnded, lambda event: stage.entities.add(event.entity, Clip("nod")))
    stage.events.on(ClipEnded, lambda event: stage.entities.despawn(second))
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

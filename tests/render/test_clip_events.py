import pytest
from screens import drawn, numbered

from ecs_tiles import ClipEnded, ClipEvent, DataError, TileMap, World
from ecs_tiles.components import Clip, ClipLayout, Position, Sprite, Velocity

EVERY_FRAME = {f"frame {n}": n for n in range(4)}


def actor(dt=1 / 60, fps=8.0, **clips):
    world, heard = World(TileMap.blank(99, 3, tile_size=10), view=(990, 30), dt=dt), []
    unit = world.spawn(Sprite(numbered(4, 1), (2, 2), fps=fps, clips=clips), Position(10, 10))
    world.on(ClipEvent, lambda event: heard.append(event.name))
    return world, unit, heard


def column_shown(world):
    pixels = drawn(world)
    return int(pixels[pixels[..., 2] == 99][0, 0])


@pytest.mark.parametrize("durations", [(), (0.05, 0.2, 0.1, 0.033)])
@pytest.mark.parametrize("name", ["swing", "walk", "idle"])
def test_an_event_comes_in_the_tick_in_which_its_frame_is_first_drawn(name, durations):
    layout = ClipLayout((0, 1, 2, 3), durations=durations, events=EVERY_FRAME)
    world, unit, heard = actor(**{name: layout})
    world.step(7)
    shown = column_shown(world) if name == "idle" else None
    world.add(
        unit, {"swing": Clip("swing", loop=True), "walk": Velocity(9, 0)}.get(name, Velocity())
    )
    for _ in range(100):
        heard.clear()
        world.step()
        before, shown = shown, column_shown(world)
        assert heard == [f"frame {shown}"] * (shown != before)


def test_a_long_tick_skips_none_and_they_come_in_order_before_the_end():
    world, unit, heard = actor(dt=0.8, swing=ClipLayout((0, 1, 2, 3), events={"b": 3, "a": 0}))
    world.on(ClipEnded, lambda event: heard.append("end"))
    world.add(unit, Clip("swing"))
    world.step(3)
    assert heard == ["a", "b", "end"]
    world.add(unit, Clip("swing", loop=True))
    world.step()
    assert heard[3:] == ["a", "b", "a"]


def test_none_is_lost_or_repeated_by_a_change_of_speed_or_by_a_save():
    world, unit, heard = actor(swing=ClipLayout((0, 1, 2, 3), events=EVERY_FRAME))
    world.add(unit, Clip("swing"))
    for tick in range(15):
        world.step()
        world.get(unit, Sprite).fps = (8, 30, 0, 4, 30)[tick // 3]
        world.restore(world.snapshot())
    assert heard == list(EVERY_FRAME)


def test_a_handler_may_despawn_the_unit():
    world, unit, heard = actor(dt=1, swing=ClipLayout((0, 1, 2, 3), events=EVERY_FRAME))
    world.on(ClipEvent, lambda event: world.despawn(event.entity))
    world.add(unit, Clip("swing"))
    world.step()
    assert heard == ["frame 0"]


def test_events_alone_are_added_to_a_clip_that_the_sheet_has():
    world, unit, heard = actor(Walk=ClipLayout(events={"step": 2}))
    world.add(unit, Velocity(9, 0))
    world.step(60)
    assert heard == ["step"] * 2


@pytest.mark.parametrize(
    ("clips", "message"),
    [
        ({"walk": ClipLayout(events={"step": 4})}, "clips.walk.events.step: there is no frame 4"),
        ({"wlak": ClipLayout(events={"step": 0})}, 'clips.wlak: .* no such clip.*"walk"'),
        ({"bow": ClipLayout()}, "needs at least one frame"),
    ],
)
def test_an_event_with_no_frame_is_refused(clips, message):
    with pytest.raises(DataError, match=message):
        drawn(actor(**clips)[0])

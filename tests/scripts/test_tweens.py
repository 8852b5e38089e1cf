import pygame
import pytest

from ecs_tiles import Shared, component
from ecs_tiles.components import Attached, Body, GridCell, Label, Position, Script, Sprite
from ecs_tiles.steps import Set, Signal, Together, Tween, Wait

CURVES = {
    "linear": lambda t: t,
    "in": lambda t: t**2,
    "out": lambda t: 1 - (1 - t) ** 2,
    "in_out": lambda t: t**2 * (3 - 2 * t),
}


@pytest.mark.parametrize("ease", CURVES)
@pytest.mark.parametrize("storage", ["packed", "plain", "shared"])
def test_every_kind_of_number_follows_its_curve_and_ends_exactly(world, ease, storage):
    number = Shared[float] if storage == "shared" else float

    @component(packed=storage != "plain")
    class Gauge:
        level: number = 0.3
        count: int = 10
        pair: tuple[float, float] = (1.0, -1.0)

    ends = {"level": 0.1, "count": 47, "pair": (3, 5)}
    parts = [Tween(f"gauge.{name}", to, 0.5, ease) for name, to in ends.items()]
    gauge = world.get(unit := world.spawn(Gauge(), Script([Together(parts)])), Gauge)
    for tick in range(1, 30):
        world.step()
        share = CURVES[ease](tick / 30)
        assert (gauge.level, *gauge.pair) == pytest.approx(
            (0.3 - 0.2 * share, 1 + 2 * share, 6 * share - 1)
        )
        assert type(gauge.count) is int and abs(gauge.count - 10 - 37 * share) <= 0.5 + 1e-9
    world.step()
    assert gauge == Gauge(0.1, 47, (3, 5)) and not world.has(unit, Script)


def test_each_of_many_goes_from_its_own_value_in_its_own_time(world):
    units = []
    for number in range(5):
        units.append(world.spawn(Sprite(angle=number), Script([Tween("sprite.angle", 100, 1)])))
        world.step(6)
    expected = [number + (100 - number) * (30 - 6 * number) / 60 for number in range(5)]
    assert [world.get(unit, Sprite).angle for unit in units] == pytest.approx(expected)


def test_a_tween_that_is_over_lets_go_of_its_field(world):
    steps = [Together([Tween("sprite.tint", "red", 0.1), Wait(1)])]
    sprite = world.get(world.spawn(Sprite(), Script(steps)), Sprite)
    world.step(6)
    assert sprite.tint == (255, 0, 0)
    sprite.tint = "blue"
    world.step(6)
    assert sprite.tint == (0, 0, 255)


def test_a_loop_of_tweens_keeps_time(world):
    steps = [Tween("sprite.offset_y", 10, 0.11), Tween("sprite.offset_y", 0, 0.11)]
    sprite = world.get(world.spawn(Sprite(), Script(steps, loop=True)), Sprite)
    for tick in range(1, 600):
        world.step()
        assert sprite.offset_y == pytest.approx(10 - abs(tick / 60 % 0.22 / 0.011 - 10), abs=1e-3)


@pytest.mark.parametrize("loss", ["unit", "component"])
def test_a_tween_of_what_is_gone_touches_nothing_else_and_ends(world, log, loss):
    ghost = world.spawn(Sprite(), name="ghost")
    fade = Tween("sprite.opacity", 0, 0.5, who="ghost")
    director = world.spawn(Sprite(), Script([fade, fade, Signal("done")]))
    world.step(10)
    world.despawn(ghost) if loss == "unit" else world.remove(ghost, Sprite)
    world.step(30)
    assert log == [(30, "done")] and world.get(director, Sprite).opacity == 1


def test_set_takes_any_value_that_a_unit_file_does(world):
    steps = [Set("label.text", "Hello"), Set("Sprite.Visible", False), Set("body.shape", "round")]
    unit = world.spawn(Label(), Sprite(), Body(), Script([*steps, Set("position", (64, 32))]))
    world.step()
    assert world.get(unit, Label).text == "Hello" and not world.get(unit, Sprite).visible
    assert world.get(unit, Body).shape.name == "ROUND" and world.get(unit, GridCell).col == 2


def drawn(world, unit, alpha):
    """The world x at which a frame shows a unit's Position."""
    world.draw(pygame.Surface(world.camera.view), alpha)
    return world.on_screen(unit)[0] + world.camera.corner(alpha)[0] - 16


@pytest.mark.parametrize("followed", [False, True])
@pytest.mark.parametrize(
    "field, ends", [("position.x", (140, 260)), ("position", ((140, 0), (260, 0)))]
)
def test_a_tween_of_position_is_drawn_between_ticks(world, followed, field, ends):
    seconds = 120 / 8 / 60  # At 8 px a tick. The first step leaves half a tick over.
    steps = [Wait(0.5 / 60), *(Tween(field, end, seconds) for end in ends)]
    unit = world.spawn(Position(20, 0), Body(), Script(steps))
    hat = world.spawn(Attached(unit, (3, 0)))
    world.camera.follow(unit if followed else None)
    world.step()
    for tick in range(1, 30):
        world.step()
        for alpha in (0.0625, 0.5625):
            assert drawn(world, unit, alpha) == int(16 + 8 * (tick + alpha))
            assert drawn(world, hat, alpha) == drawn(world, unit, alpha) + 3
    world.step(2)
    assert drawn(world, unit, 0.5) == 260


def test_a_jump_between_tweens_is_not_drawn_on_the_way(world):
    steps = [Set("position.x", 0), Tween("position.x", 300, 10.5 / 60)]
    unit = world.spawn(Position(), Script(steps, loop=True))
    world.step(11)
    assert drawn(world, unit, 0.5) == 7  # Half of the half tick since the jump, at 28.6 px a tick.


def test_a_tween_off_the_map_is_clamped_and_can_be_saved(world):
    unit = world.spawn(Position(), Script([Tween("position", (-500, 900), 0.2)]))
    for _ in range(14):
        world.step()
        world.restore(world.snapshot())
    assert world.get(unit, Position) == Position(0, 160)

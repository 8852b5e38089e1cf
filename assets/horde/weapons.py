"""Weapons, which fire by themselves. Each shot is a unit that hurts what it touches."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles import Touched, World
from ecs_tiles.assets.horde.components import Enemy, Orbit, Shot, Upgrade, Weapon
from ecs_tiles.components import Attached, Position

RANGE = 340
"""How far a weapon looks for foes, in pixels."""
SHOT_SPEED = 460
FAN = 0.16
"""How far the shots of a volley part, for each pixel that they fly."""


def circle(doublings: int) -> NDArray[np.float64]:
    """Evenly spaced directions, made by halving angles. `sin` would differ between processors."""
    points = np.array([(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)])
    for _ in range(doublings):
        between = normalised(points + np.roll(points, -1, axis=0))
        points = np.stack([points, between], axis=1).reshape(-1, 2)
    return points


def normalised(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(vectors / np.sqrt((vectors * vectors).sum(axis=1, keepdims=True)))


CIRCLE = circle(8)


def bonus(world: World, name: str) -> float:
    """What an upgrade multiplies by."""
    upgrade = world.get(world.find(name), Upgrade)
    return 1 + upgrade.gain * upgrade.level


def fire(world: World, dt: float) -> None:
    for _, (weapon, upgrade) in world.query(Weapon, Upgrade):
        weapon.wait -= dt
        if upgrade.level and weapon.wait <= 0 and volley(world, weapon, upgrade.level):
            weapon.wait = weapon.reload / bonus(world, "hourglass")


def volley(world: World, weapon: Weapon, level: int) -> bool:
    """Fires, unless there is nothing to aim at."""
    hero, count = world.find("hero"), weapon.counts[level - 1]
    start = world.get(hero, Position)
    if not (nearest := world.grid.nearest(hero, Enemy, within=RANGE)):
        return False
    parts: dict[str, Any] = {"position": {"x": start.x, "y": start.y}}
    match weapon.aim:
        case "nearest":
            target = world.get(nearest, Position)
            x, y = target.x - start.x or 1.0, target.y - start.y
            aside = (np.arange(1, count + 1) // 2) * np.resize([FAN, -FAN], count)
            flight = normalised(np.column_stack([x - y * aside, y + x * aside])) * SHOT_SPEED
            parts["velocity"] = {"x": flight[:, 0], "y": flight[:, 1]}
        case "orbit":
            parts["attached"] = {"parent": hero}
            parts["orbit"] = {"turn": np.arange(count) / count}
        case "random":
            foes = world.grid.in_radius(*world.grid.feet(hero), RANGE, Enemy)
            targets = [world.get(foe, Position) for foe in world.rng.choice(foes, count)]
            parts["position"] = {"x": [at.x for at in targets], "y": [at.y for at in targets]}
    damage = round(weapon.damages[level - 1] * bonus(world, "whetstone"))
    world.spawn_many(weapon.shot, count=count, shot={"damage": damage}, **parts)
    return True


def swing(orbit: Orbit, attached: Attached, directions: NDArray[np.float64], dt: float) -> None:
    orbit.turn = (orbit.turn + orbit.speed * dt) % 1
    index = int(orbit.turn * len(directions))
    attached.offset = (directions[index, 0] * orbit.radius, directions[index, 1] * orbit.radius)


def hit(world: World, event: Touched) -> None:
    """It only notes the blow. `foes.fight` deals with all of a tick's blows at once."""
    shot, foe = world.get(event.entity, Shot), world.get(event.other, Enemy)
    if foe.life > 0:
        foe.wound += shot.damage
        foe.knockback = max(foe.knockback, shot.knockback)
        shot.pierce -= 1
        if shot.pierce == 0:
            world.despawn(event.entity)

"""Foes: how they come, bite, bleed and die, and the loot that they leave."""

import math

import numpy as np
from numpy.typing import NDArray

from ecs_tiles import Entity, World
from ecs_tiles.assets.horde.components import Enemy, Loot, Survivor, Wave
from ecs_tiles.components import Position, Sprite, Velocity

SIGHT = 21, 13
"""Foes appear further than this from the middle of the view, in tiles across and down."""
FLASH = 0.15
"""The seconds for which a hit shows."""
MOST_NUMBERS = 10
"""The damage numbers that one tick may add. More could not be read."""


def send_waves(world: World, dt: float) -> None:
    if world.clock.tick % 10:
        return
    for _, (wave,) in world.query(Wave):
        elapsed = world.clock.time - wave.start
        share = min(elapsed / wave.seconds, 1) if wave.seconds else elapsed >= 0
        if (due := int(wave.count * share) - wave.spawned) > 0:
            world.spawn_many(wave.foe, at=world.rng.choice(cells_out_of_sight(world), due))
            wave.spawned += due


def cells_out_of_sight(world: World) -> NDArray[np.intp]:
    """The open cells in a band round the view, as `(col, row)`."""
    camera, tiles = world.camera, world.map
    x, y = camera.screen_to_world(camera.view[0] / 2, camera.view[1] / 2)
    across = abs(np.arange(tiles.width) - x // tiles.tile_width) - SIGHT[0]
    down = abs(np.arange(tiles.height) - y // tiles.tile_height) - SIGHT[1]
    beyond = np.maximum(across, down[:, None])
    return np.argwhere((beyond > 0) & (beyond <= 5) & ~tiles.solid)[:, ::-1]


def show_damage(world: World, dt: float) -> None:
    with world.arrays(Enemy, Position) as (foes, position):
        hit = np.flatnonzero(foes.wound)
        hit = hit[:: len(hit) // MOST_NUMBERS + 1]
        wounds, x, y = foes.wound[hit], position.x[hit], position.y[hit]
    if len(hit):
        texts = [f"{wound:.0f}" for wound in wounds]
        world.spawn_many("number", label={"text": texts}, position={"x": x, "y": y})


def fight(
    foe: Enemy, at: Position, sprite: Sprite, me: Entity, world: World, hero: int, dt: float
) -> None:
    """Written for one foe. `each` compiles it, and runs it on all."""
    target = world.get(hero, Position)
    x, y = at.x - target.x, at.y - target.y
    distance = max(math.sqrt(x * x + y * y), 1.0)
    sprite.flash = max(sprite.flash - dt / FLASH, 0.0)
    if foe.wound:
        speed = foe.knockback * foe.recoil
        world.push(me, x / distance * speed, y / distance * speed)
        foe.life -= foe.wound
        foe.wound = foe.knockback = 0.0
        sprite.flash = 0.4 + 0.6 * min(foe.recoil, 1.0)  # A boss is hit too often to go all white.

    if foe.life > 0:
        if distance < foe.reach:
            world.get(hero, Survivor).life -= foe.bite * dt
            world.get(hero, Sprite).tint = (255, 70, 70)
    elif not sprite.flash:
        world.get(hero, Survivor).kills += 1
        world.spawn("puff", position={"x": at.x, "y": at.y})
        if foe.gems < 3:
            world.spawn("gem", position={"x": at.x, "y": at.y}, loot={"gems": foe.gems})
        else:
            world.spawn("ruby", position={"x": at.x, "y": at.y}, loot={"gems": foe.gems})
        if world.rng.random() < foe.hearts:
            world.spawn("heart", position={"x": at.x, "y": at.y + 12})
        world.despawn(me)


def gather(
    loot: Loot,
    at: Position,
    velocity: Velocity,
    me: Entity,
    world: World,
    hero: int,
    magnet: float,
    dt: float,
) -> None:
    """Loot that has once been in the magnet's reach flies to the hero, faster and faster."""
    target = world.get(hero, Position)
    x, y = target.x - at.x, target.y - at.y
    distance = math.sqrt(x * x + y * y)
    if distance < 16:
        survivor = world.get(hero, Survivor)
        survivor.gems += loot.gems
        survivor.life = min(survivor.life + loot.life, survivor.full_life)
        world.despawn(me)
    elif loot.pull or distance < magnet:
        loot.pull += 900 * dt
        velocity.x, velocity.y = x / distance * loot.pull, y / distance * loot.pull

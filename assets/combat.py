"""Fighting in the sample game: the sword, bites, the golem's stomp, and jumping clear of them."""

from dataclasses import dataclass

from pygame import Vector2

from ecs_tiles import ClipEvent, EnteredArea, Game, Positive, Shared, World, component
from ecs_tiles.components import (
    Attached,
    Claimed,
    Direction,
    Facing,
    Position,
    Script,
    Sent,
    Sprite,
)
from ecs_tiles.steps import Hold, Set, Tween, Wait

SWORD_REACH, STOMP_REACH = 48, 84
"""In pixels from the feet."""


@component(packed=True)
class Fierce:
    reach: float = 18.0
    """How near it must be to bite, in pixels."""
    hits: int = 3
    """How many more blows it takes."""
    weight: Positive = 1.0
    """The heavier it is, the less a blow knocks it back."""
    drops: Shared[str] = ""
    """The unit type that it leaves behind."""


@component
class Jump:
    height: float = 26.0
    seconds: float = 0.5
    left: float = 0.0
    """The seconds until it lands."""


@component
class Dazed:
    """Just hurt, and safe for a while."""

    left: float = 1.5


@dataclass(frozen=True)
class Hurt:
    """An event: the hero loses a heart."""

    entity: int


def jump(world: World, dt: float) -> None:
    for hero, (leap, sprite) in world.query(Jump, Sprite):
        if world.input.pressed("jump") and not leap.left and not world.has(hero, Claimed):
            leap.left = leap.seconds
        leap.left = max(0.0, leap.left - dt)
        share = leap.left / leap.seconds
        sprite.offset_y = 4 * leap.height * share * (1 - share)


def hop_down(world: World, hero: int) -> None:
    """Carries the hero over the ledge. A jump that is under way goes on."""
    leap = world.get(hero, Jump)
    leap.left = leap.left or leap.seconds
    world.push(hero, 0, 170, leap.seconds)
    if not world.has(hero, Sent):  # A hold would call off a walk to a click.
        world.add(hero, Script([Hold(""), Wait(leap.seconds)]))


def swing(world: World, dt: float) -> None:
    for hero, (leap, direction) in world.query(Jump, Direction):
        if world.input.pressed("sword") and not leap.left and not world.has(hero, Claimed):
            facing = direction.facing
            world.spawn("slash", Attached(hero, behind=facing is Facing.UP), Direction(facing))


def strike(world: World, slash: int) -> None:
    ahead, half = Vector2(world.get(slash, Direction).facing.step), SWORD_REACH / 2
    x, y = ahead * half + world.grid.feet(slash)
    for foe in world.grid.overlapping(x - half, y - half, SWORD_REACH, SWORD_REACH, Fierce):
        fierce, at = world.get(foe, Fierce), world.get(foe, Position)
        fierce.hits -= 1
        blow = ahead * 520 / fierce.weight
        world.push(foe, blow.x, blow.y, seconds=0.3)
        # The spark carries the flash, since the foe may have a script of its own.
        flash = [Set("sprite.flash", 1, who=foe), Tween("sprite.flash", 0, 0.3, who=foe)]
        world.spawn("spark", Position(at.x, at.y), Script(flash))
        if fierce.hits <= 0:
            if fierce.drops:
                world.spawn(fierce.drops, Position(at.x, at.y))
            world.despawn(foe)


def stomp(world: World, golem: int) -> None:
    at = world.get(golem, Position)
    world.spawn("shockwave", Position(at.x, at.y))
    if world.grid.nearest(golem, Jump, within=4 * STOMP_REACH):
        world.camera.shake(4, 0.3)
    attack(world, golem, STOMP_REACH)


def bite(world: World, dt: float) -> None:
    for monster, (fierce,) in world.query(Fierce):
        attack(world, monster, fierce.reach)


def attack(world: World, monster: int, reach: float) -> None:
    """Hurts a hero who is within reach, and on the ground."""
    hero = world.grid.nearest(monster, Jump, within=reach)
    if hero and not world.has(hero, Dazed) and not world.get(hero, Jump).left:
        world.add(hero, Dazed())
        world.emit(Hurt(hero))
        if away := Vector2(world.grid.feet(hero)) - world.grid.feet(monster):
            away.scale_to_length(320)
            world.push(hero, away.x, away.y, seconds=0.25)


def recover(world: World, dt: float) -> None:
    for hero, (dazed, sprite) in world.query(Dazed, Sprite):
        dazed.left -= dt
        flashing = dazed.left > 0 and dazed.left % 0.3 > 0.15
        sprite.tint = (255, 90, 90) if flashing else (255, 255, 255)
        if dazed.left <= 0:
            world.remove(hero, Dazed)


def setup(game: Game) -> None:
    def on_clip(event: ClipEvent) -> None:
        {"strike": strike, "stomp": stomp}[event.name](game.world, event.entity)

    def on_area(event: EnteredArea) -> None:
        if event.area == "ledge":
            hop_down(game.world, event.entity)

    for system in (jump, swing, bite, recover):
        game.add_system(system)
    game.on(ClipEvent, on_clip)
    game.on(EnteredArea, on_area, having=Jump)

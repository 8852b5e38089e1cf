"""Single calls, each made 100 times among 10,000 entities, and one-off work."""

import subprocess
import sys
from importlib.resources import files

import esper
import numpy as np
import pygame
import pyscroll
import pytmx

from benchmarks import stacks as plain
from benchmarks.entities import Pair
from benchmarks.timing import Case, Way
from ecs_tiles import Game, TileMap, World
from ecs_tiles.assets import demo
from ecs_tiles.components import Body, Position, Velocity
from ecs_tiles.world import engine_of

PEER = "esper"
TIMES = range(100)


class Ping:
    pass


def single_calls():
    pair = Pair(10_000)
    world, ours, theirs, cells = pair.world, pair.ours[0], pair.theirs[0], {0: {1}}

    def case(name, our_call, their_call, target=1):
        our_way, their_way = (lambda c=c: [c() for _ in TIMES] for c in (our_call, their_call))
        return Case(f"{name}, 100 times", our_way, Way(their_way, pair.enter), target)

    def spawn_theirs():
        parts = plain.Position(1.0, 2.0), plain.Velocity(3.0, 4.0), plain.GridCell()
        esper.delete_entity(esper.create_entity(*parts), immediate=True)

    def move_theirs(x=40.0, y=70.0):
        position, cell = esper.try_components(theirs, plain.Position, plain.GridCell)
        position.x, position.y = min(max(x, 0), 32_736), min(max(y, 0), 32_736)
        cells.get(cell.index, set()).discard(theirs)
        cell.index = int(position.y / 32 + 0.5) * 1024 + int(position.x / 32 + 0.5)
        cells.setdefault(cell.index, set()).add(theirs)

    yield case(
        "get",
        lambda: world.get(ours, Position),
        lambda: esper.component_for_entity(theirs, plain.Position),
    )
    yield case("move_to", lambda: world.move_to(ours, 40.0, 70.0), move_theirs)
    yield case(
        "spawn and despawn",
        lambda: world.despawn(world.spawn(Position(1.0, 2.0), Velocity(3.0, 4.0))),
        spawn_theirs,
        target=0.3,
    )

    def five_together():
        world.despawn(world.spawn_many(Velocity(3.0, 4.0), at=[(col, 2) for col in range(5)]))

    def five_singly():
        world.despawn([world.spawn(Velocity(3.0, 4.0), at=(col, 2)) for col in range(5)])

    yield Case("spawn_many of five, and despawn", five_together, five_singly, 1, "five spawns")

    heard = []
    handlers = [lambda event: heard.append(event) or heard.pop() for _ in range(50)]
    for handler in handlers:
        world.on(Ping, handler)
        pair.enter()
        esper.set_handler("ping", handler)
    ping = Ping()
    yield case(
        "an event for 50", lambda: world.emit(ping), lambda: esper.dispatch_event("ping", ping)
    )
    pair.close()


def crowd(speed):
    """10,000 units with a Body."""
    world, rng = World(TileMap.blank(300, 300)), np.random.default_rng(1)
    x, y = rng.uniform(2000, 7000, (2, 10_000))
    world.spawn_many(Velocity(speed, speed / 2), Body(blocks=False), position={"x": x, "y": y})
    world.step(3)
    return world


def read_body(body: Body, velocity: Velocity):
    velocity.x = min(velocity.x, 1000 + body.size[0])


def aftermath(name, speed, call, target):
    """A tick after a call, beside a tick alone. The crowd turns round before it meets the edge."""
    world = crowd(speed)

    def turn():
        with world.arrays(Velocity) as (velocity,):
            velocity.x *= -1 if world.clock.tick % 600 == 0 else 1
            velocity.y *= -1 if world.clock.tick % 600 == 0 else 1

    ours = Way(world.step, lambda: (turn(), call(world)))
    return Case(f"a tick after {name}", ours, Way(world.step, turn), target, "a tick")


def aftermaths():
    def plain_call(world):
        if world.clock.tick % 2:
            esper.add_component(5, Velocity())
        else:
            esper.delete_entity(esper.create_entity(Position()), immediate=True)

    yield aftermath("a plain esper call", 90, plain_call, 0.2)
    yield aftermath("a plain esper call, all standing", 0, plain_call, 0.2)
    yield aftermath("an each that reads Body", 90, lambda world: world.each(read_body), 0.9)

    def load_after(ids):
        world = World(TileMap.blank(9, 9))
        engine_of(world).entities.spawn_as(ids)
        moment = world.snapshot()
        return Way(lambda: world.restore(moment), world.spawn)

    yield Case("a load after ten million ids", load_after(10**7), load_after(10), 0.9, "after ten")


def doors():
    """Into the sample's cave and its first frame. The usual stack loads its map, or keeps it."""
    screen, games = pygame.display.set_mode((800, 600)), []

    def new_game():
        games[:] = [Game(demo.SCENE)]
        games[0].draw(screen)

    def enter():
        games[0].go("cave.toml" if games[0].scene == "village.toml" else "village.toml", (14, 19))
        games[0].step()
        games[0].draw(screen)

    def show(tiled):
        renderer = pyscroll.BufferedRenderer(pyscroll.TiledMapData(tiled), (800, 600))
        renderer.center((448, 608))
        renderer.draw(screen, screen.get_rect())

    def load():
        return pytmx.load_pygame(str(files("ecs_tiles.assets") / "cave.tmx"))

    kept = load()
    yield Case("a door, the first time", Way(enter, new_game), lambda: show(load()), 2, "usual")
    yield Case("a door, again", enter, lambda: show(kept), 1, "usual")


def python(*arguments):
    return lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def cases():
    yield from single_calls()
    yield from aftermaths()
    yield from doors()

    def new_context():
        esper.switch_world("test")
        esper.add_processor(plain.Movement.__new__(plain.Movement))
        esper.switch_world("default")
        esper.delete_world("test")

    yield Case("make a World", lambda: World(TileMap.blank(40, 30)).close(), new_context, 0)
    imports = python("-c", "import esper, pygame, pyscroll, pytmx")
    yield Case("--help", python("-m", "ecs_tiles", "--help"), imports, 1, "importing the usual")

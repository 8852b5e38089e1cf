"""Motion: one tick of movement, stage by stage."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ecs_tiles.ecs.access import Access
from ecs_tiles.ecs.clock import Clock
from ecs_tiles.physics.collisions import CrowdTables, among_outlines, set_aside_near
from ecs_tiles.physics.crowd import Crowd
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.invalidation import MovementCache
from ecs_tiles.physics.movers import Movers, not_finite
from ecs_tiles.physics.outlines import OBSTACLE
from ecs_tiles.physics.placement import Placement
from ecs_tiles.physics.pushes import Pushes
from ecs_tiles.physics.rounds import Tick, in_two_rounds
from ecs_tiles.physics.shoving import LONGEST_CHAIN, SHOVED
from ecs_tiles.physics.walking import Walk
from ecs_tiles.tilemap.map import forms_of
from ecs_tiles.tilemap.wall_edits import WallEdits


class Rule(NamedTuple):
    """The rule of movement for one unit, made into kernels for many."""

    rounds: Callable[..., int]
    outlines: Callable[..., int]


def moving_by(walk: Callable[..., Walk], move: Callable[..., Walk]) -> Rule:
    return Rule(in_two_rounds(walk, move), among_outlines(move))


class Motion:
    def __init__(self, placement: Placement, walls: WallEdits, clock: Clock) -> None:
        self._placement, self._entities, self._clock = placement, placement.entities, clock
        self.pushes = Pushes(self._entities)
        self._cache = MovementCache(self._entities, walls)
        self._tables = Access(self._entities, CrowdTables)
        self._crowd = Crowd()
        self._obstacles = np.zeros(0, OBSTACLE)

    def move_all(self, rule: Rule, ground: Ground, units: Movers, dt: float) -> None:
        """Units that meet no outlines move first. Then come the firm ones, and last the crowd."""
        shapes = forms_of(self._placement.tiles).shapes()
        census = self._placement.census.take(ground)
        queue, now = self._cache.begin_tick(ground, units, dt)
        tick = Tick(dt, self._clock.time - dt, now)
        if pushed := bool(self.pushes):
            self.pushes.begin_tick(units, dt)
        if outlined := len(census.outlined):
            set_aside_near(ground, units, census, dt)
        invalid = rule.rounds(ground, shapes, units, queue, tick)
        if outlined:
            if len(self._obstacles) < (room := 2 * (len(census.firm) + LONGEST_CHAIN)):
                self._obstacles = np.zeros(room, OBSTACLE)
                self._chain = np.zeros(LONGEST_CHAIN, SHOVED)
            tables, scratch = self._tables(), (self._obstacles, self._chain)
            late = rule.outlines(ground, shapes, units, tables, census, *scratch, tick)
            if invalid := invalid or late:
                self._placement.recheck_all()
            elif len(census.crowd):
                self._crowd.solve(ground, shapes, units, tables, census, dt)
        if pushed:
            self.pushes.end_tick(units)
        if invalid:
            raise not_finite(self._entities, invalid)

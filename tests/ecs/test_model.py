"""Random operations, through World and through plain esper, against a dictionary."""

import math
from collections import Counter
from copy import copy
from itertools import pairwise

import esper
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from ecs_tiles import EnteredCell, LeftCell, TileMap, World, component
from ecs_tiles.components import Body, GridCell, Position, Velocity

WIDTH, HEIGHT, TILE = 6, 5, 24


@component
class Caption:
    text: str = ""


def drift(position: Position, velocity: Velocity):
    position.y += velocity.x


numbers = st.integers(-40, 180).map(float)
parts = st.one_of(
    st.builds(Position, numbers, numbers),
    st.builds(Velocity, numbers, numbers),
    st.builds(Caption, st.sampled_from("abc")),
)
picks = st.integers(0, 1000)
populated = precondition(lambda self: self.model)


def clamped(x, y):
    return Position(min(max(x, 0), (WIDTH - 1) * TILE), min(max(y, 0), (HEIGHT - 1) * TILE))


def cell_of(position):
    return tuple(math.floor(pixels / TILE + 0.5) for pixels in (position.x, position.y))


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.world = World(TileMap.blank(WIDTH, HEIGHT, TILE), dt=0.25)
        self.model = {}
        self.doomed = set()
        self.gone = []
        self.cells, self.heard = {}, []
        for kind in (LeftCell, EnteredCell):
            self.world.on(kind, self.heard.append, having=Caption)

    def teardown(self):
        self.world.close()

    def pick(self, number):
        return list(self.model)[number % len(self.model)]

    def forget(self, entity):
        handles = [(part, self.model[entity][type(part)]) for part in self.parts_of(entity)]
        self.gone = (self.gone + handles)[-6:]
        del self.model[entity]

    def parts_of(self, entity):
        return [esper.component_for_entity(entity, kind) for kind in self.model[entity]]

    @rule(given=st.lists(parts, max_size=3, unique_by=type), plain=st.booleans())
    def spawn(self, given, plain):
        entity = (esper.create_entity if plain else self.world.spawn)(*map(copy, given))
        assert entity not in self.model
        self.model[entity] = {type(part): copy(part) for part in given}

    @rule(count=st.sampled_from([1, 3, 90]), x=numbers)
    def spawn_many_and_thin_out(self, count, x):
        entities = self.world.spawn_many(Position(x, 30), Velocity(5, 0), count=count)
        for entity in entities[1:-1]:
            self.world.despawn(entity)
        for entity in dict.fromkeys([entities[0], entities[-1]]):
            self.model[entity] = {Position: Position(x, 30), Velocity: Velocity(5, 0)}

    @populated
    @rule(number=picks, how=st.sampled_from(["world", "now", "later"]))
    def despawn(self, number, how):
        entity = self.pick(number)
        if entity in self.doomed:
            self.world.despawn(entity)
        elif how == "later":
            esper.delete_entity(entity)
            self.doomed.add(entity)
        else:
            self.settle()
            self.forget(entity)
            if how == "now":
                esper.delete_entity(entity, immediate=True)
            self.world.despawn(entity)

    @populated
    @rule(number=picks, part=parts, plain=st.booleans())
    def add(self, number, part, plain):
        (esper.add_component if plain else self.world.add)(self.pick(number), copy(part))
        self.model[self.pick(number)][type(part)] = copy(part)

    @populated
    @rule(number=picks, kind=st.sampled_from([Position, Velocity, Caption]), plain=st.booleans())
    def remove(self, number, kind, plain):
        entity = self.pick(number)
        if self.model[entity].pop(kind, None):
            (esper.remove_component if plain else self.world.remove)(entity, kind)

    @populated
    @rule(number=picks, x=numbers, y=numbers)
    def move_to(self, number, x, y):
        entity = self.pick(number)
        if Position in self.model[entity]:
            assert self.world.move_to(entity, x, y)
            self.model[entity][Position] = clamped(x, y)

    @populated
    @rule(number=picks, x=numbers)
    def assign_then_step(self, number, x):
        entity = self.pick(number)
        if Position in self.model[entity]:
            self.world.get(entity, Position).x = self.model[entity][Position].x = x
        self.step(plain=False)

    @rule(plain=st.booleans())
    def step(self, plain):
        esper.process(0.25) if plain else self.world.step()
        for entity in self.doomed:
            del self.model[entity]
        self.doomed.clear()
        self.clamp_model()
        for its in self.model.values():
            if Position in its and Velocity in its:
                position, velocity = its[Position], its[Velocity]
                its[Position] = clamped(position.x + velocity.x / 4, position.y + velocity.y / 4)
        self.compare_events()

    def compare_events(self):
        before, expected = self.cells, []
        self.cells = {e: cell_of(its[Position]) for e, its in self.model.items() if Position in its}
        for entity in sorted(e for e, its in self.model.items() if Caption in its):
            if (old := before.get(entity)) != (new := self.cells.get(entity)):
                expected += [LeftCell(entity, old)] if old else []
                expected += [EnteredCell(entity, new)] if new else []
        # Where a unit enters a cell and at once leaves it, that is one that it only passed.
        passed = [
            a
            for a, b in pairwise(self.heard)
            if type(a) is EnteredCell and b == LeftCell(a.entity, a.cell)
        ]
        passed += [LeftCell(event.entity, event.cell) for event in passed]
        assert Counter(self.heard) - Counter(passed) == Counter(expected)
        assert [event for event in self.heard if event in expected][-1:] == expected[-1:]
        self.heard.clear()

    @populated
    @rule(number=picks, x=numbers)
    def teleport_inside_an_arrays_block(self, number, x):
        self.settle()
        entity = self.pick(number)
        with self.world.arrays(Position) as (position,):
            position.x += 7
            if Position in self.model[entity]:
                assert self.world.move_to(entity, x, 0)
            position.y += 5
        for other, its in self.model.items():
            if Position in its:
                at = (
                    clamped(x, 0)
                    if other == entity
                    else Position(its[Position].x + 7, its[Position].y)
                )
                its[Position] = Position(at.x, at.y + 5)
        self.step(plain=False)

    @rule()
    def each_then_step(self):
        self.settle()
        self.world.each(drift, without=[Caption])
        for its in self.model.values():
            if its.keys() == {Position, Velocity}:
                its[Position].y += its[Velocity].x
        self.step(plain=False)

    @rule()
    def save_and_load(self):
        self.settle()
        self.world.restore(self.world.snapshot())

    @rule()
    def double_speeds(self):
        with self.world.arrays(Position, Velocity, without=[Caption]) as (_, velocity):
            velocity.x *= 2
        for its in self.model.values():
            if its.keys() == {Position, Velocity}:
                its[Velocity].x *= 2

    @rule()
    def clear_database(self):
        esper.clear_database()
        self.model.clear()
        self.doomed.clear()
        self.cells = {}

    def settle(self):
        self.world.grid.at(0, 0)
        self.clamp_model()

    def clamp_model(self):
        for its in self.model.values():
            if Position in its:
                its[Position] = clamped(its[Position].x, its[Position].y)

    # A rule and not an invariant, so that changes can pile up unseen between two looks.
    @rule()
    def compare(self):
        self.settle()
        for kinds in [(Position,), (Position, Velocity), (Caption, Velocity)]:
            expected = [
                (entity, tuple(its[kind] for kind in kinds))
                for entity, its in sorted(self.model.items())
                if its.keys() >= set(kinds)
            ]
            assert list(self.world.query(*kinds, without=[Body])) == expected
            assert sorted(esper.get_components(*kinds), key=lambda match: match[0]) == expected

        cells = {}
        for entity, its in sorted(self.model.items()):
            if Position in its:
                col, row = cell_of(its[Position])
                assert self.world.get(entity, GridCell) == GridCell(col, row, row * WIDTH + col)
                cells.setdefault((col, row), []).append(entity)
        for col in range(WIDTH):
            for row in range(HEIGHT):
                assert self.world.grid.at(col, row) == cells.get((col, row), [])

    @rule()
    def step_and_compare(self):
        self.step(plain=False)
        self.compare()

    @invariant()
    def old_handles_keep_their_last_values(self):
        for handle, last in self.gone:
            assert handle == last


TestAgainstModel = Machine.TestCase
TestAgainstModel.settings = settings(max_examples=80, stateful_step_count=40)

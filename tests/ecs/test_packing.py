"""A packed class is made just as the dataclass that declares it would be."""

from dataclasses import InitVar, field
from itertools import count

import pytest

from ecs_tiles import Shared, TileMap, World, component


@component(packed=True)
class Crate:
    weight: float
    type: Shared[str] = "wood"
    count: int = 3


@component(packed=True)
class Chest(Crate):
    type: Shared[str] = "iron"

    def __init__(self):
        super().__init__(2)


def test_arguments_are_converted_and_refused_as_assignments_are():
    assert repr(Crate(1)) == "Crate(weight=1.0, type='wood', count=3)"
    assert Crate(0.5, count=4) == Crate(type="wood", weight=0.5, count=4)
    with pytest.raises(TypeError, match=r"Crate\.weight cannot be 'heavy'"):
        Crate("heavy")
    with pytest.raises(TypeError, match=r"Crate\.__init__\(\) missing 1 required"):
        Crate()


def test_init_gives_its_own_defaults_to_a_subclass_and_to_a_used_component():
    world = World(TileMap.blank(2, 2))
    loose, attached = Crate(1.0, "tin"), Crate(1.0, "tin")
    world.spawn(attached)
    for crate in (loose, attached):
        crate.__init__(5.0)
    assert (loose, attached, Chest().type) == (Crate(5.0), Crate(5.0), "wood")


def test_a_factory_and_a_post_init_run_for_each_that_is_brought_along():
    @component(packed=True)
    class Serial:
        number: int = field(default_factory=count(1).__next__)

    @component(packed=True)
    class Doubled:
        value: int = 0
        half: InitVar[int] = 4

        def __post_init__(self, half):
            self.value = 2 * half

    @component(needs=[Serial, Doubled])
    class Parcel:
        pass

    world = World(TileMap.blank(2, 2))
    units = [world.spawn(Parcel()) for _ in range(3)]
    assert [world.get(unit, Serial).number for unit in units] == [1, 2, 3]
    assert (world.get(units[0], Doubled).value, Doubled(half=1).value) == (8, 2)

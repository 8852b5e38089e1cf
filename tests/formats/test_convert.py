import enum

import pytest

from ecs_tiles import DataError
from ecs_tiles.components import Facing
from ecs_tiles.formats.convert import Location, convert

Cells = tuple[tuple[int, int], ...]
TYPED = Location("map", ("field",), textual=True)


class Element(enum.Flag):
    FIRE = 1
    ICE = 2
    AIR = 4


@pytest.mark.parametrize(
    ("text", "wanted", "value"),
    [
        ("ground", list[str], ["ground"]),
        ("ground,deep water", list[str], ["ground", "deep water"]),
        (" ground , water, ", list[str], ["ground", "water"]),
        ("[ground, water]", list[str], ["ground", "water"]),
        ('["a, b", "c"]', list[str], ["a, b", "c"]),
        ('"a, b", "c"', list[str], ["a, b", "c"]),
        ("Hello, you.\r\nBye.", list[str], ["Hello, you.", "Bye."]),
        ("1, true", list[str], ["1", "true"]),
        ("", list[str], []),
        ("Up,Left", set[Facing], {Facing.UP, Facing.LEFT}),
        ("7", list[int], [7]),
        ("20, 12", tuple[float, float], (20, 12)),
        ("1, 2\n3, 4", Cells, ((1, 2), (3, 4))),
        ("[1, 2]", Cells, ((1, 2),)),
        ("[[1, 2], [3, 4]]", str | Cells, ((1, 2), (3, 4))),
        ("[1, 2], [3, 4]", str | Cells, ((1, 2), (3, 4))),
        ("3, 4", str | tuple[int, int], (3, 4)),
        ("gate, north", str | tuple[int, int], "gate, north"),
        ("5", str | Cells, "5"),
        ("", str | Cells, ()),
        ("5", float | list[float], 5),
        ("a, b", list[str] | None, ["a", "b"]),
        ("a, b", str | list[str], "a, b"),
        ("['a']", str | list[str], ["a"]),
        ("[1, 2]", str, "[1, 2]"),
        ("{ a = 1 }", dict[str, int], {"a": 1}),
        ("true", bool | None, True),
    ],
)
def test_typed_text(text, wanted, value):
    assert convert(text, wanted, TYPED) == value


@pytest.mark.parametrize(
    ("text", "wanted", "message"),
    [
        ('["a", "b"', list[str], "expected a list"),
        ("1, 2, 3", tuple[int, int], "expected a list of 2, not a list of 3"),
        ("[[1, 2], [3]]", str | Cells, r"field\[1\]: expected a list of 2"),
        ("up, lfet", list[Facing], 'Did you mean "left"'),
        ("fire,icy", Element, 'Did you mean "ice"'),
    ],
)
def test_a_slip_in_typed_text_is_a_fault(text, wanted, message):
    with pytest.raises(DataError, match=message):
        convert(text, wanted, TYPED)


def test_in_a_unit_file_a_comma_parts_nothing():
    assert convert("a, b", list[str], Location("units")) == ["a, b"]


@pytest.mark.parametrize("value", ["fire,air", "Fire | Air", ["fire", "air"], 5])
def test_flags(value):
    assert convert(value, Element, Location("units")) == Element.FIRE | Element.AIR

import enum
import json
import tomllib
from dataclasses import dataclass, field, make_dataclass
from pathlib import Path
from typing import Annotated

import pytest
from jsonschema import Draft7Validator
from msgspec import Meta

from ecs_tiles import Entity, component, load_scene
from ecs_tiles.assets import rules
from ecs_tiles.components import Body, Direction, Facing
from ecs_tiles.components.script_steps import STEPS
from ecs_tiles.ecs.component import NAMED
from ecs_tiles.tools.cli import main
from ecs_tiles.tools.declarations import fields_of
from ecs_tiles.tools.reference import reference_page
from ecs_tiles.tools.schemas import scene_schema, units_schema

SAMPLE = Path(rules.__file__).parent


class Temper(enum.Enum):
    CALM = 1
    CROSS = 2


@dataclass
class Quest:
    title: str
    then: "list[Quest]" = field(default_factory=list)


@component
class Moody:
    """Has good days and bad."""

    patience: Annotated[int, Meta(ge=1, le=9)] = 3
    """How many pokes it takes,
    at most."""
    temper: Temper = Temper.CALM
    friend: Entity = 0
    quest: Quest | None = None


def errors(schema, text):
    Draft7Validator.check_schema(schema)
    return list(Draft7Validator(schema).iter_errors(tomllib.loads(text)))


def test_the_samples_files_fit():
    assert not errors(units_schema(["hero"]), (SAMPLE / "units.toml").read_text())
    for name in ("village.toml", "cave.toml"):
        assert not errors(scene_schema(["hero"]), (SAMPLE / name).read_text())


@pytest.mark.parametrize(
    "text, fits",
    [
        ("extends = ['a', 'b']\nbody = false\nvelocity = true", True),
        ("body.crosses = 'water'\npatrol.route = [[1, 2]]\ndoor.arrive = [1, 2]", True),
        ("moody = { temper = 'cross', quest = { title = 'a', then = [{ title = 'b' }] } }", True),
        ("extends = 3", False),
        ("bdy = {}", False),
        ("body = 3", False),
        ("body.sise = [1, 2]", False),
        ("body.size = [1]", False),
        ("body.size = [1, -2]", False),
        ("direction.facing = 'north'", False),
        ("sprite.tint = [0, 0, 256]", False),
        ("sprite.clips.run.events = { hit = 'late' }", False),
        ("sprite.tint = 'red'", True),
        ("moody.patience = 10", False),
        ("moody.patience = 1.5", False),
        ("moody.quest = { title = 'a', then = [{ titel = 'b' }] }", False),
    ],
)
def test_a_unit_type_and_a_spawn_are_judged_alike(text, fits):
    assert (not errors(units_schema(), f"[goblin]\n{text}")) == fits
    spawn = text.replace("extends = ['a', 'b']", "type = 'a'")
    for header in ("[[spawn]]", "[spawn]"):
        assert (not errors(scene_schema(), f"map = 'a.tmx'\n{header}\n{spawn}")) == fits


@pytest.mark.parametrize(
    "text, fits",
    [
        ("units = 'a'\n[map]\nrows = '#.'\nlegend = { a = 1, b = { depth = 'above' } }", True),
        ("units = ['a']", False),
        ("map = { tile_size = 8 }", False),
        ("map = 'a'\ncamera.zoom = 0", False),
        ("map = 'a'\ncamera.mode = 'fly'", False),
        ("map = 'a'\nspawns = []", False),
    ],
)
def test_a_scene_is_judged(text, fits):
    assert (not errors(scene_schema(), text)) == fits


def test_a_declaration_gives_descriptions_defaults_ranges_and_choices():
    moody = units_schema()["additionalProperties"]["properties"]["moody"]
    assert moody["description"] == "Has good days and bad."
    assert moody["properties"]["temper"] == {"enum": ["calm", "cross"], "default": "calm"}
    assert moody["properties"]["patience"] == {
        "type": "integer",
        "minimum": 1,
        "maximum": 9,
        "default": 3,
        "description": "How many pokes it takes, at most.",
    }


def test_a_class_without_source_has_no_descriptions():
    assert [field.doc for field in fields_of(make_dataclass("Made", [("a", int, 1)]))] == [""]


def test_what_tiled_saves_for_its_custom_types_loads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("units.toml").write_text("[troll]\nbody.size = [6, 4]\ndirection = {}\nmoody = {}")
    assert main(["schema"]) == 0
    listed = json.loads(Path("schema/propertytypes.json").read_text())
    types = {entry["name"]: entry for entry in listed}
    assert len(types) == len({entry["id"] for entry in listed}) == len(listed)
    assert "object" in types["troll"]["useAs"]
    assert types["moody.temper"]["values"] == ["calm", "cross"]
    assert {"name": "friend", "type": "object", "value": 0} in types["moody component"]["members"]

    properties = []  # Every member of every component, as if it had been set to what it shows.
    for member in types["troll"]["members"]:
        shown = {own["name"]: own["value"] for own in types[member["propertyType"]]["members"]}
        values = {name: value for name, value in shown.items() if value != ""} | member["value"]
        properties.append({"name": member["name"], "type": "class", "value": values})
    layer = {"type": "objectgroup", "objects": [{"type": "troll", "properties": properties}]}
    size = {"width": 2, "height": 2, "tilewidth": 8, "tileheight": 8}
    data = {**size, "orientation": "orthogonal", "tilesets": [], "layers": [layer]}
    Path("map.tmj").write_text(json.dumps(data))
    Path("scene.toml").write_text("map = 'map.tmj'\nunits = 'units.toml'")
    [(_, parts)] = load_scene("scene.toml").query(Body, Direction, Moody)
    assert parts == (Body((6, 4)), Direction(Facing.DOWN), Moody())


def test_the_reference_page_is_current(monkeypatch):
    for named in (NAMED, STEPS.named):
        for name, kind in list(named.items()):
            if not kind.__module__.startswith("ecs_tiles.components"):
                monkeypatch.delitem(named, name)
    kinds = NAMED.values()
    page = Path(__file__).parents[2] / "docs" / "components.md"
    assert page.read_text() == reference_page(kinds), (
        "Regenerate it: ecs-tiles schema --reference docs/components.md"
    )

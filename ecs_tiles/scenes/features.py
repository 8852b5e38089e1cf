"""The optional kernels that a world's map, its units and its unit types call for."""

from typing import Any

from ecs_tiles.components import (
    Attached,
    Attachments,
    Bar,
    Body,
    Chase,
    Label,
    Patrol,
    Script,
    Shape,
    Sprite,
    Wander,
)
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.jit.kernel import Kernel
from ecs_tiles.jit.warmup import kernels_for
from ecs_tiles.physics.collisions import OUTLINES
from ecs_tiles.physics.families import FAMILIES
from ecs_tiles.render.badges import BADGES
from ecs_tiles.render.clip_events import CLIP_EVENTS
from ecs_tiles.render.sprite_commands import EFFECTS
from ecs_tiles.scenes.unit_types import UnitTypes
from ecs_tiles.scripts.interpreter import SCRIPTS
from ecs_tiles.tilemap.map import TileMap, forms_of


def kernels_in_use(entities: Entities, tiles: TileMap) -> list[Kernel]:
    """Those for a tick and a frame of the units that there are now."""
    return kernels_for(_features_of(entities, tiles, UnitTypes()))


def kernels_in_reach(
    entities: Entities, tiles: TileMap, types: UnitTypes, *more: str
) -> list[Kernel]:
    """Those too for units that may be spawned, and for whatever any game may call."""
    features = {*_features_of(entities, tiles, types), *more, "steering", "paths", "on request"}
    return kernels_for(features, features - {EFFECTS})  # Effects come and go from frame to frame.


def _features_of(entities: Entities, tiles: TileMap, types: UnitTypes) -> list[str]:
    def described(kind: type[Any]) -> list[dict[str, Any]]:
        return [own for unit in types.values() if (own := unit.parts.get(kind)) is not None]

    def has(*kinds: type[Any]) -> bool:
        return any(entities.table(kind).size or described(kind) for kind in kinds)

    def sets(kind: type[Any], field: str, default: object) -> bool:
        spawned = entities.table(kind).records[field][entities.slots(kind)] != default
        return spawned.any() or any(own.get(field, default) != default for own in described(kind))

    shared = entities.table(Sprite).shared
    clips = [fields[shared.names.index("clips")] for fields in shared.values if fields]
    clips += [own.get("clips", {}) for own in described(Sprite)]
    turns = sets(Sprite, "angle", 0) or sets(Sprite, "aims", False) or sets(Sprite, "scale", 1)
    features = {
        "shapes": forms_of(tiles).shapes(),
        "steering": has(Chase, Patrol, Wander),
        "paths": has(Chase),
        OUTLINES: sets(Body, "shape", Shape.CELL),
        FAMILIES: has(Attached, Attachments),
        EFFECTS: turns or has(Attached, Attachments),
        SCRIPTS: described(Script) or (Script in entities.tables and has(Script)),
        BADGES: has(Label, Bar),
        CLIP_EVENTS: any(clip.events for own in clips for clip in own.values()),
    }
    return [name for name, is_used in features.items() if is_used]

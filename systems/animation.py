"""AnimationSystem: times Clips. Idle and walk need no work: they are worked out when drawn."""

from collections.abc import Hashable

import esper
import numpy as np

from ecs_tiles.components import Clip, Direction, Facing, Sprite
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.errors import hint
from ecs_tiles.events import ClipEnded
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.sheet_data import ROUNDING, Sheet
from ecs_tiles.render.sheets import for_each_clip, read_sheet


class AnimationSystem(esper.Processor):
    def __init__(self, entities: Entities, events: Events) -> None:
        self._entities = entities
        self._events = events
        self._clips, self._sprites = entities.table(Clip), entities.table(Sprite)
        self._sheets: dict[Hashable, Sheet] = {}

    def process(self, dt: float) -> None:
        entities = self._entities
        entities.sync()
        if not self._clips.size:
            return
        rows, lengths = for_each_clip(entities, self._lengths)
        clips, directions = self._clips.records, entities.table(Direction)
        facing = np.where(directions.has[rows], directions.records["facing"][rows], Facing.DOWN)
        seconds, frames = lengths.reshape(-1, len(Facing), 2)[np.arange(len(rows)), facing % 4].T
        clips["elapsed"][rows] += dt
        with np.errstate(all="ignore"):
            played = clips["elapsed"][rows] + ROUNDING
            by_fps = played * self._sprites.records["fps"][rows] >= frames
        ended = rows[np.where(seconds > 0, played >= seconds, by_fps) & ~clips["loop"][rows]]
        for entity, clip in [(int(entities.ids[row]), self._clips.handles[row]) for row in ended]:
            if entities.find(entity, Clip) is clip:  # An earlier handler may have replaced it.
                self._events.emit(ClipEnded(entity, entities.remove(entity, Clip).name))

    def reload(self) -> None:
        """Read every sheet's timings again when they are next needed."""
        self._sheets.clear()

    def _lengths(self, row: int) -> list[tuple[float, int]]:
        """A row's clip for each facing: its seconds, or 0 if it goes by `fps`, and its frames."""
        shared = self._sprites.shared
        if (key := shared[row]) not in self._sheets:
            known = self._sheets.keys() & set(shared.values)
            self._sheets = {other: self._sheets[other] for other in known}
            self._sheets[key] = read_sheet(self._sprites.handles[row]).sheet
        clips, name = self._sheets[key].clips, self._clips.handles[row].name
        if fold(name) not in clips:
            entity = int(self._entities.ids[row])
            self._entities.remove(entity, Clip)
            raise ValueError(f'Entity {entity} has no clip "{name}".{hint(name, clips)}')
        return [(sum(run.durations), len(run.cuts)) for run in clips[fold(name)]]

"""AttachmentSystem: keeps each child at its offset from its parent."""

from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.physics.families import Families


class AttachmentSystem(BuiltInSystem):
    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._families = resources[Families]

    def _has_work(self) -> bool:
        return self._families.has_work()

    def _run(self, dt: float) -> None:
        self._families.update()

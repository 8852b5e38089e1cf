"""ChaseSystem: runs units after their targets. All who chase the same share one field."""

import numpy as np

from ecs_tiles.components import Chase
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.navigation.heading import Walkers
from ecs_tiles.navigation.orders import ORDER, count_groups
from ecs_tiles.navigation.pursuit import Chasers, give_orders, note_quarries
from ecs_tiles.navigation.steering import Steering
from ecs_tiles.navigation.targets import ChaseTargets, Names
from ecs_tiles.physics.ground import Ground

SEARCHES = 6
"""How many blocked chasers look for a way round in one tick."""


class ChaseSystem(BuiltInSystem):
    _runs_for = Chase

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._targets = ChaseTargets(self._entities, resources[Names])

    def _run(
        self, dt: float, ground: Ground, walkers: Walkers, chasers: Chasers, steering: Steering
    ) -> None:
        slots, lists = steering.slots(Chase), self._targets.lists()
        orders = np.empty(len(slots), ORDER)
        if len(orders := orders[: give_orders(ground, walkers, chasers, slots, lists, orders, dt)]):
            count_groups(orders)
            steering.carry_out(orders, dt, SEARCHES, self._targets.among)
            note_quarries(ground, walkers, chasers, orders)

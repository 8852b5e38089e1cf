"""ControlSystem: turns the player's actions into Velocity."""

import math

from ecs_tiles.components import Claimed, Controlled, Facing, TileStep, Velocity
from ecs_tiles.ecs.system import BuiltInSystem
from ecs_tiles.input import Input, presses

DIGITS = {facing.name.lower(): facing + 1 for facing in Facing}
"""The walking actions, as `Controlled.keys` has them."""
SECOND_CHOICE = 0.5
"""The weight of an older key on the other axis. It is taken only where the newest leads nowhere."""


class ControlSystem(BuiltInSystem):
    _runs_for = Controlled

    def _run(self, dt: float, input: Input) -> None:
        direction, tile_steps = input.direction(), self._entities.table(TileStep)
        for entity, (controlled, velocity) in self._entities.query((Controlled, Velocity)):
            obeys = controlled.enabled and not self._entities.find(entity, Claimed)
            x, y = direction if obeys else (0.0, 0.0)
            if tile_steps.size and (step := self._entities.find(entity, TileStep)):
                x, y = _next_step(controlled, step, input) if obeys else _forget_keys(controlled)
            velocity.x, velocity.y = x * controlled.speed, y * controlled.speed


def _forget_keys(controlled: Controlled) -> tuple[float, float]:
    controlled.keys = controlled.tapped = 0
    return 0.0, 0.0


def _next_step(controlled: Controlled, step: TileStep, input: Input) -> tuple[float, float]:
    """Tile by tile, the newest key wins, and one that is tapped during a step is the next step."""
    new = [DIGITS[action] for action in presses(input) if action in DIGITS]
    held = {digit: hard for action, digit in DIGITS.items() if (hard := input.strength(action))}
    keys = list(dict.fromkeys([*new[::-1], *map(int, str(abs(controlled.keys))[::-1]), *held]))
    keys = [digit for digit in keys if digit in held]
    controlled.keys = int("".join(map(str, [0, *keys[::-1]])))

    under_way = step.col, step.row
    if new and step.col >= 0 and held.get(new[-1]) == 1:
        controlled.tapped, controlled.tapped_during = new[-1], under_way
    tapped = controlled.tapped if step.col < 0 or under_way == controlled.tapped_during else 0
    controlled.tapped = tapped if step.col >= 0 else 0
    if tapped in DIGITS.values() and tapped not in held and (step.col >= 0 or not new):
        return Facing(tapped - 1).step
    if not keys:
        return 0.0, 0.0

    first = max(keys, key=held.__getitem__)  # A stick goes by how far it leans, and keys by age.
    x, y = map(float, Facing(first - 1).step)
    if second := next((digit for digit in keys if (digit - first) % 2), 0):
        across, down = Facing(second - 1).step
        x, y = x + across * SECOND_CHOICE, y + down * SECOND_CHOICE
    other = held.get(second, 0.0)
    scale = math.sqrt(min(held[first] * held[first] + other * other, 1.0) / (x * x + y * y))
    return x * scale, y * scale

"""The steps of a `Script`, and the decorator that declares more."""

from ecs_tiles.components.script_steps import (
    Despawn,
    Face,
    Hold,
    LookAt,
    Pan,
    Play,
    Release,
    Set,
    Signal,
    Together,
    Tween,
    Wait,
    WaitFor,
    Walk,
    step,
)

__all__ = [
    "Despawn",
    "Face",
    "Hold",
    "LookAt",
    "Pan",
    "Play",
    "Release",
    "Set",
    "Signal",
    "Together",
    "Tween",
    "Wait",
    "WaitFor",
    "Walk",
    "step",
]

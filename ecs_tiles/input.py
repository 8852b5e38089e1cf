"""Named actions, and the keys, buttons and sticks that are bound to them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import pygame

from ecs_tiles.devices import gamepads, keyboard
from ecs_tiles.devices.controls import MOUSE, control_name
from ecs_tiles.errors import hint
from ecs_tiles.formats.names import fold
from ecs_tiles.sealed import Sealed

DEFAULT_BINDINGS = {
    "up": ("up", "key w", "pad up", "stick up"),
    "right": ("right", "key d", "pad right", "stick right"),
    "down": ("down", "key s", "pad down", "stick down"),
    "left": ("left", "key a", "pad left", "stick left"),
    "interact": ("key e", "return", "pad a"),
    "click": ("mouse left",),
    "pause": ("key p", "pad start"),
    "quit": (),
}

SIDES = (("left", "right"), ("up", "down"))

Part = tuple[int | None, str]
"""A gamepad's id, or None for the keyboard and mouse, and one key, button or axis of it."""


class InputState(NamedTuple):
    """What the next tick will see. The fields are those of `Input`."""

    strengths: dict[str, float]
    changes: list[tuple[str, bool]]
    pointer: tuple[int, int]
    pull: tuple[int, int]


class Input(Sealed):
    """What the player is doing. Systems ask about actions; tests `press` them."""

    _settings = "bindings", "pointer"

    def __init__(self) -> None:
        self.bindings: dict[str, tuple[str, ...]] = dict(DEFAULT_BINDINGS)
        self.pointer = (0, 0)
        """The mouse, in the view's pixels."""
        self._strengths: dict[str, float] = {}
        """The actions held now, and how hard: from 0 to 1."""
        self._changes: list[tuple[str, bool]] = []
        """The actions that have gone down (True) or up since the last tick began."""
        self._pull = (0, 0)
        """How far the mouse has moved with "click" held since the last tick began, in pixels."""
        self._dragged = (0, 0)
        self._this_tick: list[tuple[str, bool]] = []
        self._parts: dict[Part, dict[str, float]] = {}
        """The keys, buttons and axes that are down, and how hard each holds its controls."""
        self._by_device: set[str] = set()  # The actions that a device, not code, set last.
        self._has_mouse = self._has_pads = False

    @property
    def dragged(self) -> tuple[int, int]:
        """How far the mouse was moved with "click" held, for this tick, in screen pixels."""
        return self._dragged

    def bind(self, action: str, *controls: str | int) -> None:
        """Set all the controls of an action: key names or codes, "mouse left", "pad a", ..."""
        self.bindings[fold(action)] = tuple(map(control_name, controls))
        self._refresh(fold(action))

    def press(self, action: str, strength: float = 1.0) -> None:
        """Hold an action down until `release`."""
        action = self._known(action)
        self._by_device.discard(action)
        if (strength > 0) != (action in self._strengths):
            self._changes.append((action, strength > 0))
        if strength > 0:
            self._strengths[action] = min(float(strength), 1.0)
        else:
            self._strengths.pop(action, None)

    def release(self, action: str) -> None:
        self.press(action, 0.0)

    def tap(self, action: str) -> None:
        """Press and release: the next tick sees it pressed, and held."""
        self.press(action)
        self.release(action)

    def pressed(self, action: str) -> bool:
        """Whether the action went down just before this tick or, in a Tool, this frame."""
        return (self._known(action), True) in self._this_tick

    def released(self, action: str) -> bool:
        return (self._known(action), False) in self._this_tick

    def held(self, action: str) -> bool:
        return self.strength(action) > 0

    def strength(self, action: str) -> float:
        """From 0 to 1. A press that was over before the tick began still counts for that tick."""
        return self._strengths.get(self._known(action)) or float(self.pressed(action))

    def direction(self) -> tuple[float, float]:
        """Where the four walking actions point, at most 1 long: diagonals are no faster."""
        if not self._strengths and not self._this_tick:
            return 0.0, 0.0
        x, y = (self.strength(more) - self.strength(less) for less, more in SIDES)
        length = max(1.0, math.sqrt(x * x + y * y))
        return x / length, y / length

    def point(self, x: int, y: int) -> None:
        """Move the mouse to a screen pixel."""
        x, y = int(x), int(y)
        if "click" in self._strengths:
            self._pull = self._pull[0] + x - self.pointer[0], self._pull[1] + y - self.pointer[1]
        self.pointer = x, y

    def handle(self, event: pygame.event.Event) -> None:
        """Take in a pygame event. The window loop does this; a loop of your own must too."""
        self._has_mouse |= event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN)
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.point(*event.pos)
        self._watch_devices(event)
        self._set(*self._read(event))

    def _watch_devices(self, event: pygame.event.Event) -> None:
        if event.type in (pygame.JOYDEVICEADDED, pygame.JOYDEVICEREMOVED) or not self._has_pads:
            gamepads.open_pads()  # Another loop may have taken the events that announced them.
            self._has_pads = True
        if event.type == pygame.WINDOWFOCUSLOST:
            release_devices(self)
        elif event.type == pygame.JOYDEVICEREMOVED:
            for part in [part for part in self._parts if part[0] == gamepads.pad_of(event)]:
                self._set(part, {})

    def _read(self, event: pygame.event.Event) -> tuple[Part, dict[str, float]]:
        """The part that an event is about, and how hard that now holds each of its controls."""
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            # By its place, since the layout may be switched while it is down.
            part = None, f"key {keyboard.scancode_of(event) or -event.key}"
            if event.type == pygame.KEYUP:
                return part, {}
            bound = {control for controls in self.bindings.values() for control in controls}
            return part, dict.fromkeys(keyboard.key_controls(event, bound), 1.0)
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            button = MOUSE.get(event.button, "")
            return (None, button), {button: event.type == pygame.MOUSEBUTTONDOWN}
        name, controls = gamepads.pad_controls(event)
        return (gamepads.pad_of(event), name), controls

    def _set(self, part: Part, controls: dict[str, float]) -> None:
        old = self._parts.pop(part, {})
        if new := {name: float(strength) for name, strength in controls.items() if strength}:
            self._parts[part] = new
        if changed := {name for name, _ in old.items() ^ new.items()}:
            for action, bound in self.bindings.items():
                if not changed.isdisjoint(bound):
                    self._refresh(action)

    def _refresh(self, action: str) -> None:
        bound = self.bindings[action]
        strengths = (held.get(name, 0.0) for held in self._parts.values() for name in bound)
        hold(self, action, max(strengths, default=0.0))

    def _known(self, action: str) -> str:
        if action not in self.bindings and (action := fold(action)) not in self.bindings:
            raise ValueError(f'No action "{action}" is bound.{hint(action, self.bindings)}')
        return action


# What only the engine does with an Input


def hold(input: Input, action: str, strength: float) -> None:
    """Set an action as a real key does, which no save keeps and no load changes."""
    input.press(action, strength)
    input._by_device.add(input._known(action))


def handle_releases(input: Input, event: pygame.event.Event) -> None:
    """Take in an event that is kept from the game. It can let go of a control, but press none."""
    input._watch_devices(event)
    part, controls = input._read(event)
    held = input._parts.get(part, {})
    input._set(part, {name: min(hard, controls.get(name, 0.0)) for name, hard in held.items()})


def release_devices(input: Input) -> None:
    """Let go of every key, button and stick, when their own events will not arrive."""
    for part in list(input._parts):
        input._set(part, {})


def pending_changes(input: Input) -> list[tuple[str, bool]]:
    """The actions that have gone down (True) or up since the last tick. The list may be edited."""
    return input._changes


@contextmanager
def showing(input: Input, changes: list[tuple[str, bool]]) -> Iterator[None]:
    """Inside the block, `pressed` and `released` tell of these changes, and not of a tick's."""
    of_tick, input._this_tick = input._this_tick, changes
    try:
        yield
    finally:
        input._this_tick = of_tick


def presses(input: Input) -> list[str]:
    """The actions that went down just before this tick, in order."""
    return [action for action, down in input._this_tick if down]


def use_up(input: Input, action: str) -> None:
    """For the rest of this tick, the action was not `pressed`."""
    input._this_tick = [change for change in input._this_tick if change != (action, True)]


def begin_tick(input: Input) -> None:
    if input._changes or input._this_tick:
        input._this_tick, input._changes = input._changes, []
    if input._pull != (0, 0) or input._dragged != (0, 0):
        input._dragged, input._pull = input._pull, (0, 0)


def input_state(input: Input, devices: bool = True) -> InputState:
    """Without `devices`, only what code has pressed and pointed at."""
    skipped = set() if devices else input._by_device
    x, y, across, down = map(int, (*input.pointer, *input._pull))
    return InputState(
        {name: hard for name, hard in sorted(input._strengths.items()) if name not in skipped},
        [(name, bool(pressed)) for name, pressed in input._changes if name not in skipped],
        *(((x, y), (across, down)) if devices or not input._has_mouse else ((0, 0), (0, 0))),
    )


def restore_input(input: Input, state: InputState, devices: bool = True) -> None:
    """Take a `state`. Without `devices`, real keys and the mouse stay as they are now."""
    held = {} if devices else {a: s for a, s in input._strengths.items() if a in input._by_device}
    input._by_device = set(held)
    input._strengths = {name: min(s, 1.0) for name, s in state.strengths.items() if s > 0} | held
    input._changes, input._pull = list(state.changes), state.pull
    input._this_tick, input._dragged = [], (0, 0)
    if devices or not input._has_mouse:
        input.pointer = state.pointer

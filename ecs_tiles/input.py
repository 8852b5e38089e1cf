"""Named actions, and the keys, buttons and sticks that are bound to them."""

import math
from typing import NamedTuple

import pygame

from ecs_tiles.errors import hint
from ecs_tiles.formats.names import fold
from ecs_tiles.sealed import Sealed

DEFAULT_BINDINGS = {
    "up": ("up", "w", "pad up", "stick up"),
    "right": ("right", "d", "pad right", "stick right"),
    "down": ("down", "s", "pad down", "stick down"),
    "left": ("left", "a", "pad left", "stick left"),
    "interact": ("e", "return", "pad 0"),
    "click": ("mouse left",),
    "pause": ("p", "pad 7"),
    "quit": (),
}

KEYS = {name[2:].lower(): code for name, code in vars(pygame).items() if name.startswith("K_")}
KEY_NAMES = {code: name for name, code in KEYS.items()}
MOUSE = {1: "mouse left", 2: "mouse middle", 3: "mouse right", 4: "wheel up", 5: "wheel down"}
SIDES = (("left", "right"), ("up", "down"))
CONTROLS = {
    *KEYS,
    *MOUSE.values(),
    *(f"pad {button}" for button in range(32)),
    *(f"{part} {side}" for part in ("pad", "stick") for sides in SIDES for side in sides),
}
STICK_DEAD_ZONE = 0.25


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
        """The mouse, in screen pixels."""
        self._strengths: dict[str, float] = {}
        """The actions held now, and how hard: from 0 to 1."""
        self._changes: list[tuple[str, bool]] = []
        """The actions that have gone down (True) or up since the last tick began."""
        self._pull = (0, 0)
        """How far the mouse has moved with "click" held since the last tick began, in pixels."""
        self._dragged = (0, 0)
        self._this_tick: list[tuple[str, bool]] = []
        self._controls: dict[str, float] = {}
        self._by_device: set[str] = set()  # The actions that a device, not code, set last.
        self._has_mouse = False

    @property
    def dragged(self) -> tuple[int, int]:
        """How far the mouse was moved with "click" held, for this tick, in screen pixels."""
        return self._dragged

    def bind(self, action: str, *controls: str | int) -> None:
        """Set all the controls of an action: key names or codes, "mouse left", "pad 0", ..."""
        names = tuple(KEY_NAMES.get(c, str(c)) if isinstance(c, int) else fold(c) for c in controls)
        for name in names:
            if name not in CONTROLS:
                raise ValueError(f'There is no key or button "{name}".{hint(name, CONTROLS)}')
        self.bindings[fold(action)] = tuple(KEY_NAMES[KEYS[n]] if n in KEYS else n for n in names)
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
        """Whether the action went down just before this tick."""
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
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP:
                self._set(KEY_NAMES.get(event.key, ""), event.type == pygame.KEYDOWN)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                self.point(*event.pos)
                self._set(MOUSE.get(event.button, ""), event.type == pygame.MOUSEBUTTONDOWN)
            case pygame.MOUSEMOTION:
                self.point(*event.pos)
            case pygame.JOYBUTTONDOWN | pygame.JOYBUTTONUP:
                self._set(f"pad {event.button}", event.type == pygame.JOYBUTTONDOWN)
            case pygame.JOYHATMOTION:
                self._tilt("pad", 0, event.value[0])
                self._tilt("pad", 1, -event.value[1])
            case pygame.JOYAXISMOTION if event.axis < 2:
                reach = max(0.0, abs(event.value) - STICK_DEAD_ZONE) / (1 - STICK_DEAD_ZONE)
                self._tilt("stick", event.axis, math.copysign(reach, event.value))
            case pygame.WINDOWFOCUSLOST | pygame.JOYDEVICEREMOVED:
                for control in list(self._controls):
                    self._set(control, 0.0)

    def _tilt(self, part: str, axis: int, amount: float) -> None:
        less, more = SIDES[axis]
        self._set(f"{part} {less}", max(0.0, -amount))
        self._set(f"{part} {more}", max(0.0, amount))

    def _set(self, control: str, strength: float) -> None:
        if self._controls.get(control, 0.0) != strength:
            self._controls[control] = float(strength)
            for action, controls in self.bindings.items():
                if control in controls:
                    self._refresh(action)

    def _refresh(self, action: str) -> None:
        strengths = (self._controls.get(control, 0.0) for control in self.bindings[action])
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


def pending_changes(input: Input) -> list[tuple[str, bool]]:
    """The actions that have gone down (True) or up since the last tick. The list may be edited."""
    return input._changes


def presses(input: Input) -> list[str]:
    """The actions that went down just before this tick, in order."""
    return [action for action, down in input._this_tick if down]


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

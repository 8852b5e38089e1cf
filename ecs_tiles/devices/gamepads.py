"""Gamepads: keeping them open, and naming their buttons and sticks.

SDL reports every pad as a joystick, whose numbering differs from model to model. A model that it
knows is also a controller, with one layout for all, and each move of it then makes two events.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import pygame
from pygame._sdl2 import controller
from pygame.event import Event

DEAD_ZONE = 0.25
AXIS_RANGE = 32767
BUTTONS = (
    *("a", "b", "x", "y", "back", "guide", "start"),
    *("leftstick", "rightstick", "leftshoulder", "rightshoulder"),
    *("up", "down", "left", "right"),
    *("misc1", "paddle1", "paddle2", "paddle3", "paddle4", "touchpad"),
)
"""In the order of SDL_GameControllerButton."""
AXES = (
    ("stick left", "stick right"),
    ("stick up", "stick down"),
    ("rightstick left", "rightstick right"),
    ("rightstick up", "rightstick down"),
    ("", "pad lefttrigger"),
    ("", "pad righttrigger"),
)
"""The two ends of each axis, in the order of SDL_GameControllerAxis."""
XBOX_BUTTONS = "a", "b", "x", "y", "leftshoulder", "rightshoulder", "back", "start"
"""How an Xbox pad numbers its buttons: the guess for a model that SDL does not know."""
PAD_CONTROLS = {
    *(f"pad {button}" for button in (*BUTTONS, *range(32))),
    *(end for ends in AXES for end in ends if end),
}

CONTROLLER_EVENTS = {
    pygame.CONTROLLERBUTTONDOWN,
    pygame.CONTROLLERBUTTONUP,
    pygame.CONTROLLERAXISMOTION,
}
JOYSTICK_EVENTS = {
    pygame.JOYBUTTONDOWN,
    pygame.JOYBUTTONUP,
    pygame.JOYAXISMOTION,
    pygame.JOYHATMOTION,
}

# A pad sends events only while it is open. These belong to the process, as the devices do, and go
# by instance id, which unlike a device index stays the same when another pad is unplugged.
_joysticks: dict[int, pygame.joystick.JoystickType] = {}
_controllers: dict[int, controller.Controller] = {}


def open_pads() -> None:
    """Open the pads that are plugged in and close those that are gone, if joysticks are in use."""
    if not pygame.joystick.get_init():
        return
    if not controller.get_init():
        controller.init()
        pygame.register_quit(_close_pads)
    plugged = {}
    for index in range(pygame.joystick.get_count()):
        with suppress(pygame.error):  # It is unplugged again, or the system denies access to it.
            joystick = pygame.joystick.Joystick(index)
            plugged[pad := joystick.get_instance_id()] = joystick
            if pad not in _controllers and controller.is_controller(index):
                _controllers[pad] = controller.Controller(index)
    for pad in _controllers.keys() - plugged.keys():
        _controllers.pop(pad).quit()
    _joysticks.clear()
    _joysticks.update(plugged)


def _close_pads() -> None:
    """For `pygame.quit`, which would leave controllers pointing at what SDL has freed."""
    while _controllers:
        with suppress(pygame.error):  # The program has quit the controller module itself.
            _controllers.popitem()[1].quit()
    _joysticks.clear()
    pygame.joystick.quit()
    controller.quit()


def pad_of(event: Event) -> int:
    return getattr(event, "instance_id", 0)


def pad_controls(event: Event) -> tuple[str, dict[str, float]]:
    """The part of a pad that has moved, and how hard that now holds each of its controls."""
    unknown = pad_of(event) not in _controllers
    match event.type:
        case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
            down = event.type == pygame.CONTROLLERBUTTONDOWN
            names = BUTTONS[event.button : event.button + 1]
            return f"button {event.button}", {f"pad {name}": down for name in names}
        case pygame.CONTROLLERAXISMOTION if event.axis < len(AXES):
            return f"axis {event.axis}", _tilt(event.axis, event.value / AXIS_RANGE)
        case pygame.JOYBUTTONDOWN | pygame.JOYBUTTONUP:
            down = event.type == pygame.JOYBUTTONDOWN
            names = event.button, *(XBOX_BUTTONS[event.button : event.button + 1] * unknown)
            return f"raw button {event.button}", {f"pad {name}": down for name in names}
        case pygame.JOYAXISMOTION if unknown and event.axis < 2:
            return f"raw axis {event.axis}", _tilt(event.axis, event.value)
        case pygame.JOYHATMOTION if unknown:
            x, y = event.value
            sides = {"pad left": x < 0, "pad right": x > 0, "pad up": y > 0, "pad down": y < 0}
            return f"hat {getattr(event, 'hat', 0)}", {**sides}
    return "", {}


def _tilt(axis: int, value: float) -> dict[str, float]:
    reach = min(max(abs(value) - DEAD_ZONE, 0.0) / (1 - DEAD_ZONE), 1.0)
    return {AXES[axis][value > 0]: reach}


def by_move(events: Iterable[Event]) -> Iterator[list[Event]]:
    """Group the events that one move makes. SDL puts a controller's just before the joystick's."""
    move: list[Event] = []
    for event in events:
        of_pad = event.type in CONTROLLER_EVENTS or event.type in JOYSTICK_EVENTS
        if move and not (of_pad and pad_of(event) == pad_of(move[0])):
            yield move
            move = []
        move.append(event)
        if event.type not in CONTROLLER_EVENTS:
            yield move
            move = []
    if move:
        yield move

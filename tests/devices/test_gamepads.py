"""These plug in SDL's virtual joysticks, so the events and their order are SDL's own."""

import ctypes
from pathlib import Path

import pygame
import pytest

from ecs_tiles import Input, TileMap, Tool, World
from ecs_tiles.window import Window

KNOWN, UNKNOWN = 1, 0
"""SDL's joystick types. It gives a virtual game controller the numbering of a PlayStation pad."""


class VirtualPad:
    def __init__(self, sdl, kind):
        self._sdl = sdl
        index = sdl.SDL_JoystickAttachVirtual(kind, 6, 15, int(kind == UNKNOWN))
        self._id = sdl.SDL_JoystickGetDeviceInstanceID(index)

    def set(self, part, number, value):
        joystick = self._sdl.SDL_JoystickFromInstanceID(self._id)
        assert joystick, "the pad is not open"
        getattr(self._sdl, f"SDL_JoystickSetVirtual{part}")(
            ctypes.c_void_p(joystick), number, value
        )

    def unplug(self):
        for index in range(self._sdl.SDL_NumJoysticks()):
            if self._sdl.SDL_JoystickGetDeviceInstanceID(index) == self._id:
                self._sdl.SDL_JoystickDetachVirtual(index)


@pytest.fixture
def plug():
    maps = Path("/proc/self/maps")
    words = maps.read_text().split() if maps.exists() else []
    paths = [word for word in words if "libSDL2-" in word]
    if not paths:
        pytest.skip("SDL's library cannot be found")
    sdl, pads = ctypes.CDLL(paths[0]), []
    sdl.SDL_JoystickFromInstanceID.restype = ctypes.c_void_p
    sdl.SDL_SetHint(b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", b"1")
    pygame.display.init()
    pygame.font.init()
    pygame.joystick.init()
    yield lambda kind=KNOWN: pads.append(VirtualPad(sdl, kind)) or pads[-1]
    for pad in pads:
        pad.unplug()
    pygame.display.quit()


def held(input):
    for event in pygame.event.get():
        input.handle(event)
    return [*filter(input.held, input.bindings)]


@pytest.mark.parametrize(
    ("kind", "move", "actions"),
    [
        (KNOWN, ("Button", 0, 1), ["interact"]),
        (KNOWN, ("Button", 6, 1), ["pause"]),
        (KNOWN, ("Button", 7, 1), ["seventh"]),
        (KNOWN, ("Button", 14, 1), ["right"]),
        (KNOWN, ("Axis", 1, -32768), ["up"]),
        (KNOWN, ("Axis", 2, 32767), ["aim"]),
        (KNOWN, ("Axis", 5, 32767), ["fire"]),
        (UNKNOWN, ("Button", 0, 1), ["interact"]),
        (UNKNOWN, ("Button", 7, 1), ["pause", "seventh"]),
        (UNKNOWN, ("Hat", 0, 4), ["down"]),
        (UNKNOWN, ("Axis", 0, -32768), ["left"]),
    ],
)
def test_buttons_and_sticks(plug, kind, move, actions):
    input, pad = Input(), plug(kind)
    input.bind("seventh", "pad 7")
    input.bind("aim", "rightstick right")
    input.bind("fire", "pad righttrigger")
    held(input)
    pad.set("Axis", 5, -32768)  # A trigger rests at the low end.
    assert held(input) == []
    pad.set(*move)
    assert held(input) == actions
    assert input.strength(actions[0]) == pytest.approx(1, abs=1e-3)
    pad.unplug()
    assert held(input) == []


def test_one_pad_does_nothing_to_another_or_to_the_keys(plug):
    input, first, second = Input(), plug(), plug()
    held(input)
    held(input)
    second.set("Axis", 0, 32767)
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_DOWN))
    assert held(input) == ["right", "down"]
    first.set("Axis", 0, 3000)
    assert held(input) == ["right", "down"]
    first.unplug()
    assert held(input) == ["right", "down"]
    first = plug()
    held(input)
    first.set("Button", 0, 1)
    second.set("Axis", 0, 0)
    assert held(input) == ["down", "interact"]


def test_a_pad_works_in_every_window_though_its_arrival_was_missed(plug):
    pad = plug()
    for _ in range(2):
        pygame.event.clear()
        world = World(TileMap.blank(3, 3), view=(32, 32))
        window = Window(world, (), "test")
        for down in (1, 0):
            pad.set("Button", 11, down)
            window.frame(world.clock.dt)
            assert world.input.held("up") == down
        pygame.display.quit()
        pygame.display.init()


@pytest.mark.parametrize("kind", [pygame.JOYBUTTONDOWN, pygame.CONTROLLERBUTTONDOWN])
def test_a_tool_keeps_a_press_by_either_of_its_events(plug, kind):
    class Menu(Tool):
        def handle(self, event):
            return event.type == kind and event.button == 0

    world, pad = World(TileMap.blank(3, 3), view=(32, 32)), plug()
    world.input.bind("raw", "pad 0")
    window = Window(world, [Menu()], "test")
    pad.set("Button", 0, 1)
    pad.set("Button", 12, 1)
    window.frame(0)
    assert [*filter(world.input.held, world.input.bindings)] == ["down"]

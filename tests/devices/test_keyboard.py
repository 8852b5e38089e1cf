import pygame
import pytest
from pygame.event import Event

from ecs_tiles import Input

PLACES = pygame.KSCAN_W, pygame.KSCAN_A, pygame.KSCAN_S, pygame.KSCAN_D, pygame.KSCAN_E


def held_by(input, keycode, scancode):
    """The actions that a key holds, all of which it must let go of."""
    keycode = ord(keycode) if isinstance(keycode, str) else keycode
    input.handle(Event(pygame.KEYDOWN, key=keycode, scancode=scancode))
    held = [*filter(input.held, input.bindings)]
    input.handle(Event(pygame.KEYUP, key=keycode, scancode=scancode))
    assert not any(map(input.held, input.bindings))
    return held


@pytest.mark.parametrize("typed", ["wasde", "zqsde", "цфыву", "ςασδε", ",aoe."])
def test_the_default_keys_go_by_place(typed):
    held = [held_by(Input(), *key) for key in zip(typed, PLACES, strict=True)]
    assert held == [["up"], ["left"], ["down"], ["right"], ["interact"]]


def test_a_letter_goes_by_what_is_typed_and_a_place_does_not():
    input = Input()
    input.bind("map", "m")
    input.bind("dodge", "Key Q")
    assert held_by(input, "m", pygame.KSCAN_SEMICOLON) == ["map"]
    assert held_by(input, "a", pygame.KSCAN_Q) == ["dodge"]
    assert held_by(input, "w", pygame.KSCAN_Z) == []


def test_a_bound_letter_that_has_moved_into_wasd_does_not_also_walk():
    input = Input()
    input.bind("attack", "z")
    assert held_by(input, "z", pygame.KSCAN_W) == ["attack"]
    assert held_by(input, "y", pygame.KSCAN_Z) == []


def test_letters_and_digits_that_a_layout_lacks_are_where_a_us_keyboard_has_them():
    input = Input()
    input.bind("bag", "i")
    input.bind("second", "2")
    assert held_by(input, "ш", pygame.KSCAN_I) == ["bag"]
    assert held_by(input, "é", pygame.KSCAN_2) == ["second"]


@pytest.mark.parametrize(
    ("control", "keycode", "scancode"),
    [
        ("É", "é", pygame.KSCAN_2),
        ("ß", "ß", pygame.KSCAN_MINUS),
        ("ς", "ς", pygame.KSCAN_Z),
        ("+", "+", pygame.KSCAN_RIGHTBRACKET),
        (ord("ж"), "ж", pygame.KSCAN_SEMICOLON),
        (2**30 + 258, 2**30 + 258, 258),  # A media key, for which pygame has no name.
        ("scancode 135", 0, 135),
        ("key backquote", "²", pygame.KSCAN_GRAVE),
    ],
)
def test_any_key_can_be_bound(control, keycode, scancode):
    input = Input()
    input.bind("jump", control)
    assert held_by(input, keycode, scancode) == ["jump"]
    input.bind("again", *input.bindings["jump"])
    assert input.bindings["again"] == input.bindings["jump"]


def test_a_key_is_released_though_the_layout_changed_while_it_was_down():
    input = Input()
    input.handle(Event(pygame.KEYDOWN, key=pygame.K_w, scancode=pygame.KSCAN_W))
    assert input.held("up")
    input.handle(Event(pygame.KEYUP, key=ord("ц"), scancode=pygame.KSCAN_W))
    assert not input.held("up")


@pytest.mark.parametrize("control", ["", "key é", "scancode 512", "pad 32", -1, 2**40, 0xD800])
def test_what_is_no_control_is_refused(control):
    with pytest.raises(ValueError, match="There is no key or button"):
        Input().bind("jump", control)


def test_a_list_of_controls_is_refused():
    with pytest.raises(TypeError, match="A control is a name"):
        Input().bind("jump", ["space"])

"""Keys by what they type (`w`, SDL's keycode) and by their place (`key w`, SDL's scancode)."""

import sys
from collections.abc import Container

import pygame

KEYCODES = {name[2:].lower(): code for name, code in vars(pygame).items() if name.startswith("K_")}
SCANCODES = {
    name[6:].lower(): code for name, code in vars(pygame).items() if name.startswith("KSCAN_")
}
SCANCODES |= {"quote": pygame.KSCAN_APOSTROPHE, "backquote": pygame.KSCAN_GRAVE}
SCANCODE_COUNT = 512
SCANCODE_BIT = 1 << 30
"""The keycode of a key that types nothing is its scancode with this bit set."""

_LABELS = {code: name for name, code in KEYCODES.items()}
_PLACES = {code: name for name, code in SCANCODES.items()}
_US_SCANCODES = {code: SCANCODES[name] for name, code in KEYCODES.items() if name in SCANCODES}
_US_LABELS = {scancode: _LABELS[code] for code, scancode in _US_SCANCODES.items()}


def label(keycode: int) -> str:
    """The control for the key that types this. Empty if no key can."""
    if keycode in _LABELS:
        return _LABELS[keycode]
    if 0 < keycode - SCANCODE_BIT < SCANCODE_COUNT:
        return place(keycode - SCANCODE_BIT)
    if not (0 < keycode <= sys.maxunicode and (character := chr(keycode)).isprintable()):
        return ""
    small = character.lower()[0]
    return _LABELS.get(ord(small), small)


def place(scancode: int) -> str:
    """The control for the key that is there, named as on a US keyboard."""
    return f"key {_PLACES[scancode]}" if scancode in _PLACES else f"scancode {scancode}"


def scancode_of(event: pygame.event.Event) -> int:
    """An event that a program posts may have only a keycode. It is then from a US keyboard."""
    return getattr(event, "scancode", 0) or _US_SCANCODES.get(event.key, 0)


def key_controls(event: pygame.event.Event, bound: Container[str]) -> set[str]:
    """The controls that a key is."""
    scancode, typed = scancode_of(event), label(event.key)
    on_us = _US_LABELS.get(scancode, typed)
    if typed != on_us and typed in bound:  # A French Z that attacks must not also walk up.
        return {typed}
    is_latin = len(typed) == 1 and typed.isascii() and typed.isalnum()
    return {typed, place(scancode), typed if is_latin else on_us}

"""The names of all that an action can be bound to."""

import unicodedata

from ecs_tiles.devices.gamepads import PAD_CONTROLS
from ecs_tiles.devices.keyboard import KEYCODES, SCANCODE_COUNT, SCANCODES, label, place
from ecs_tiles.errors import hint
from ecs_tiles.formats.names import fold

MOUSE = {
    1: "mouse left",
    2: "mouse middle",
    3: "mouse right",
    4: "wheel up",
    5: "wheel down",
    6: "mouse x1",
    7: "mouse x2",
}
_SPELLINGS = {
    **{name: name for name in (*MOUSE.values(), *PAD_CONTROLS)},
    **{name: label(code) for name, code in KEYCODES.items()},
    **{f"key {name}": place(code) for name, code in SCANCODES.items()},
    **{f"scancode {code}": place(code) for code in range(1, SCANCODE_COUNT)},
}


def control_name(control: str | int) -> str:
    """The one spelling of a control that is given as a name, a character or a keycode."""
    if isinstance(control, int):
        name = label(control)
    elif not isinstance(control, str):
        raise TypeError(f"A control is a name or a key's code, not {control!r}.")
    elif len(character := unicodedata.normalize("NFC", control)) == 1:
        name = label(ord(character))
    else:
        name = _SPELLINGS.get(fold(control), "")
    if not name:
        near = hint(fold(str(control)), _SPELLINGS)
        raise ValueError(f'There is no key or button "{control}".{near}')
    return name

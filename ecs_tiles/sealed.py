"""Public objects refuse an assignment that would have no effect."""

from inspect import isfunction
from typing import TYPE_CHECKING, ClassVar

from ecs_tiles.errors import hint


class Sealed:
    """Only `_settings`, a dataclass's fields and private names can be assigned to."""

    _settings: ClassVar[tuple[str, ...]] = ()

    def _set_parts(self, **parts: object) -> None:
        """Set public attributes that users may read, but not replace."""
        for name, part in parts.items():
            object.__setattr__(self, name, part)

    if not TYPE_CHECKING:  # A type checker that saw this would allow any name.

        def __setattr__(self, name, value):
            if name[0] != "_":
                settings = getattr(self, "__dataclass_fields__", self._settings)
                # A test may mock a method.
                if name not in settings and not isfunction(getattr(type(self), name, None)):
                    unknown = f"is not a setting.{hint(name, settings)}"
                    cause = "cannot be replaced." if hasattr(self, name) else unknown
                    raise AttributeError(f"{type(self).__name__}.{name} {cause}")
            object.__setattr__(self, name, value)

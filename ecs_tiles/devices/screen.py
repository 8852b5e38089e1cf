"""The window itself: its mode, and showing a picture of a fixed resolution in it.

pygame's own SCALED mode is not used, since it gives uneven pixels when maximised or full screen.
"""

import warnings

import pygame

from ecs_tiles.formats import limits

Size = tuple[int, int]
DESKTOP_SHARE = 0.85
"""How much of the desktop's width and height a new window may take."""
MOUSE_EVENTS = pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP


class Screen:
    """With a `resolution`, frames have that size. Otherwise they have the window's."""

    def __init__(
        self, title: str, view: Size, resolution: Size | None, fullscreen: bool, vsync: bool
    ) -> None:
        self.fullscreen, self.vsync = fullscreen, vsync
        self._picture = pygame.Surface(resolution, 0, 32) if resolution else None
        self._windowed = _first_size(resolution) if resolution else view
        pygame.display.set_caption(title)
        self._set_mode()

    @property
    def surface(self) -> pygame.Surface:
        """What to draw the next frame on."""
        return self._picture or self.window()

    def toggle_fullscreen(self) -> None:
        if not self.fullscreen:
            self._windowed = self.window().get_size()
        self.fullscreen = not self.fullscreen
        if self._set_mode().get_size() != self._windowed and not self.fullscreen:
            self._set_mode()  # Some drivers ignore a new size while the window is full screen.

    def enlarge(self) -> pygame.Surface:
        """Put the finished frame in the window, between black bars, and give the window."""
        window = self.window()
        if self._picture:
            area, (width, height) = self._area(self._picture), window.get_size()
            window.fill("black", (0, 0, width, area.top))
            window.fill("black", (0, area.bottom, width, height - area.bottom))
            window.fill("black", (0, area.top, area.left, area.height))
            window.fill("black", (area.right, area.top, width - area.right, area.height))
            _stretch(self._picture, window.subsurface(area))
        return window

    def to_view(self, event: pygame.event.Event) -> pygame.event.Event | None:
        """The event, with the mouse on the frame's nearest pixel. None for a press on a bar."""
        if not (self._picture and event.type in MOUSE_EVENTS):
            return event
        area, (width, height) = self._area(self._picture), self._picture.get_size()
        if event.type == pygame.MOUSEBUTTONDOWN and not area.collidepoint(event.pos):
            return None

        def pixel(x: int, y: int) -> tuple[int, int]:
            return (x - area.x) * width // area.width, (y - area.y) * height // area.height

        x, y = pixel(*event.pos)
        moved = {"pos": (min(max(x, 0), width - 1), min(max(y, 0), height - 1))}
        if hasattr(event, "rel"):
            from_x, from_y = pixel(event.pos[0] - event.rel[0], event.pos[1] - event.rel[1])
            moved["rel"] = x - from_x, y - from_y
        return pygame.event.Event(event.type, event.dict | moved)

    def window(self) -> pygame.Surface:
        return pygame.display.get_surface() or self._set_mode()

    def _area(self, picture: pygame.Surface) -> pygame.Rect:
        return fit(picture.get_size(), self.window().get_size())

    def _set_mode(self) -> pygame.Surface:
        size = (0, 0) if self.fullscreen else self._windowed  # (0, 0) keeps the desktop's mode.
        flags = pygame.RESIZABLE | (pygame.FULLSCREEN if self.fullscreen else 0)
        if self.vsync:
            cause = "it needs pygame-ce"  # pygame ignores the request outside SCALED and OPENGL.
            try:
                if getattr(pygame, "IS_CE", False):
                    return pygame.display.set_mode(size, flags, vsync=1)
            except pygame.error as error:
                cause = str(error)
            warnings.warn(f"The game runs without vsync: {cause}", stacklevel=1)
            self.vsync = False
        return pygame.display.set_mode(size, flags)


def fit(picture: Size, window: Size) -> pygame.Rect:
    """Where a picture goes: centred, at the largest whole scale, or shrunk if even 1 is too big."""
    scale = min(window[0] / picture[0], window[1] / picture[1])
    scale = int(scale) or scale
    width, height = (max(round(side * scale), 1) for side in picture)
    return pygame.Rect((window[0] - width) // 2, (window[1] - height) // 2, width, height)


def _first_size(resolution: Size) -> Size:
    width, height = desktop = pygame.display.get_desktop_sizes()[0]
    size = fit(resolution, (int(width * DESKTOP_SHARE), int(height * DESKTOP_SHARE))).size
    return resolution if size < resolution <= fit(resolution, desktop).size else size


def checked_resolution(resolution: Size) -> Size:
    match resolution:
        case (int(width), int(height)) if all(0 < n <= limits.PICTURE_SIDE for n in resolution):
            return width, height
    raise ValueError(
        f"A resolution is (width, height), in whole pixels from 1 to {limits.PICTURE_SIDE},"
        f" not {resolution!r}."
    )


def _stretch(picture: pygame.Surface, target: pygame.Surface) -> None:
    size = target.get_size()
    if picture.get_masks() == target.get_masks() and target.get_bitsize() == 32:
        pygame.transform.scale(picture, size, target)
    else:
        target.blit(pygame.transform.scale(picture, size), (0, 0))

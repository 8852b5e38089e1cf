"""Pictures that are ready to draw. The scenes of a Game share them."""

from collections.abc import Hashable

from ecs_tiles.render.atlas import Atlas
from ecs_tiles.render.backdrop import PaintedGround
from ecs_tiles.render.badge_pictures import BadgePictures
from ecs_tiles.render.baked_sheets import BakedSheets
from ecs_tiles.render.compositor import Compositor
from ecs_tiles.render.transforms import TileCutter

PlacedFrame = tuple[int, int, int]
"""A frame's id in the atlas, and its left and top from the point that it is placed by."""


class PictureStore:
    """It never reads a file again. After a file has changed, make another."""

    def __init__(self, atlas: Atlas | None = None) -> None:
        self.atlas = Atlas() if atlas is None else atlas
        self.cutter = TileCutter()
        self.tile_frames: dict[Hashable, PlacedFrame] = {}
        """By all that decides how a tile looks, whichever map it is on."""
        self.sheets = BakedSheets(self.atlas)
        self.badges = BadgePictures(self.atlas)
        self.compositors = Compositor(self.atlas), Compositor(self.atlas)
        """One for each core."""
        self.ground = PaintedGround(self.atlas)

"""Tiled's maps, in XML or JSON, read into plain data."""

from ecs_tiles.formats.tiled.maps import read_map

__all__ = ["read_map"]

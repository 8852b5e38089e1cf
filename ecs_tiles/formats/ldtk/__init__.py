"""LDtk's projects, read into plain data."""

from ecs_tiles.formats.ldtk.project import LdtkLevels

__all__ = ["LdtkLevels"]

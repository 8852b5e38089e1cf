"""Pixels: pictures, sheets, the atlas, the compositor and the map painter."""

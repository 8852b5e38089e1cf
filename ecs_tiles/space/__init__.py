"""Where things are: the tile map, the grid, paths and the camera."""

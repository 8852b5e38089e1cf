"""The map: what is solid, its areas, and its cells and pixels."""

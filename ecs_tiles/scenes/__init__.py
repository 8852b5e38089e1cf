"""From data to a running game: unit types, spawning, scene files and doors."""

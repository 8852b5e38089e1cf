"""The sample game: maps, unit types, pictures and rules."""

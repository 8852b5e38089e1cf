"""A world's whole state as data: to keep in a file or in memory, to restore, and to hash."""

"""The built-in systems, one a file."""

"""The plain data that readers make and the rest of the engine uses."""

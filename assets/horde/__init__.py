"""The Long Night: the game of `ecs-tiles demo horde`. `rules.py` is the place to start."""

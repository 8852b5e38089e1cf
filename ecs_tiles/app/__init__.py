"""The command line, the window loop and the tools around a game."""

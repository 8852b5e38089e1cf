"""The command line, hot reload and the debug overlay."""

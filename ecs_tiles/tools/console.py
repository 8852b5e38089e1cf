"""Printing on any system. It imports nothing slow, since `--help` waits for it."""

import io
import sys


def escape_unprintable() -> None:
    """Spell out what the output's encoding lacks, as Python does for errors.

    On Windows, output that goes to a file or a pipe has only the letters of the code page.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")

"""Freezing a game with PyInstaller, which finds our hook through an entry point."""

from pathlib import Path


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]

"""Scenes joined by doors."""

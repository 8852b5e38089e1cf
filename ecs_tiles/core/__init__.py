"""Entities, packed storage, events and input: nothing here knows of maps or pictures."""

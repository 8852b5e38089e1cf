"""Entities, tables, queries and the pipeline: nothing here knows of maps or pictures."""

"""Readers that turn files into plain data, and know nothing of pygame or World."""

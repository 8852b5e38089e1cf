"""The built-in components: data only."""

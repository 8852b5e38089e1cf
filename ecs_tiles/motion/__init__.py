"""The rules of standing and walking, which several systems share."""

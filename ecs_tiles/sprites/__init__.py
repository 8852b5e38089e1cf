"""From Sprite components to stamps: reading their sheets, baking them, and placing frames."""

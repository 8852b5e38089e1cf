"""What the player sees: the camera, sprite sheets, the map's layers and the compositor."""

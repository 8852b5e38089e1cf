"""The keyboard, the mouse, gamepads and the screen, as SDL presents them."""

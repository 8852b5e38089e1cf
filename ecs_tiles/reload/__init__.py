"""Hot reload: bringing a running game up to date with its files."""

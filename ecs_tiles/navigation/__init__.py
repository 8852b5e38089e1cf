"""Where units go: paths, distance fields and steering."""

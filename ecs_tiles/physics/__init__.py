"""Where units stand and what stops them: the grid, wall sweeps and contacts."""

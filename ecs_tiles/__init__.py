"""An Entity-Component-System engine for top-down 2D tile games."""

"""Whether a grid is a table."""

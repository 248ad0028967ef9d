"""From lines to styled runs."""

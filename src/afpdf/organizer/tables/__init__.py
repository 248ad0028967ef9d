"""Find tables by their tags, their rules or their alignment, and turn them into `Table` blocks."""

"""A paper's own parts: byline, abstract, notes on its first page, and references."""

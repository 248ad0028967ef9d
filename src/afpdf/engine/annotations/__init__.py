"""A page's annotations: what they print, mark and cover."""

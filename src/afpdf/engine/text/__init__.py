"""A page's glyphs: their characters, places and visibility."""

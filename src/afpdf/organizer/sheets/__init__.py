"""From a page's glyphs to line fragments in reading coordinates."""

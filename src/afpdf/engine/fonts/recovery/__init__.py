"""Finding the characters of glyphs whose Unicode values are missing, private or wrong."""

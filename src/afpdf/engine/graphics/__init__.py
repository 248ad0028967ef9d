"""The shapes and bitmaps on a page, and their clips."""

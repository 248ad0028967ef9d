"""Where on a sheet a table may be."""

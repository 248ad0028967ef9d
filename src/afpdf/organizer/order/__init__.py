"""The reading order of a sheet, and the margins of its columns."""

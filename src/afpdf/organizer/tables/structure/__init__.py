"""The rows, columns, cells and headers of a table."""

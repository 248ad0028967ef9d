"""The bytes and syntax of a PDF: opening it, mending it and finding damage."""

"""Calling PDFium: its lock, an open document, a loaded page and the objects on it."""

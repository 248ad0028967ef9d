"""Calling PDFium: its lock, its strings, and the objects of a page with their places, clips and marks."""

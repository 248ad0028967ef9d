"""Painting pages and pictures, and encoding them as files."""

"""Gather bitmaps, drawings and the labels among them into figures."""

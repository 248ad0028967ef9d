"""The rules, fills and drawings on a page."""

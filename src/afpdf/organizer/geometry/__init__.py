"""Boxes, and the measures of typography that stages share."""

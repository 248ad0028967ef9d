"""Lines of text, and what their characters alone say. Every stage builds on this."""

"""From passages and floats to the article's blocks."""

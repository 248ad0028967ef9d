"""Text that pairs a key with a value: form fields, and the entries of a table of contents."""

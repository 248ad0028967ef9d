"""What wording means, in all languages: numbering, labels, punctuation and writing systems."""

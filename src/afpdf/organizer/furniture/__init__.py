"""What is printed on the page but is no part of the text."""

"""Pages whose text was recognised in a picture, by Tesseract or by whoever made the file."""

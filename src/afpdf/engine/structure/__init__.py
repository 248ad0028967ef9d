"""What a PDF says beside its page content: tags, forms, links and metadata."""

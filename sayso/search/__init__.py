"""Finding committed notes by their words and their meaning."""

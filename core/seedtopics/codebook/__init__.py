"""The analyst's topics, their file, and finding their seeds in texts."""

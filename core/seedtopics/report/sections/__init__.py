"""A file for each section: its figures, its sentences, its charts and its sheets."""

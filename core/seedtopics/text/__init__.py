"""Texts as sentences, clauses and words."""

"""Metrics, and comparisons of runs."""

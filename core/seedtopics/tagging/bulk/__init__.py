"""Applying a model to a file of any length, here or on a cluster."""

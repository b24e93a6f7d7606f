"""The Topics page's parts."""

"""The Check page's parts."""
